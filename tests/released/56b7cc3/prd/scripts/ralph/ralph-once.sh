#!/usr/bin/env bash
# One iteration, for you to watch before you leave the loop alone.
# Usage: scripts/ralph/ralph-once.sh [--tool AGENT]
exec "$(dirname -- "$0")/ralph.sh" --once "$@"
