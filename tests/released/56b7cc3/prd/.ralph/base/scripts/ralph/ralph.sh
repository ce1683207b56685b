#!/usr/bin/env bash
# A Ralph loop: gives each story of the PRD to an agent with a fresh context, until all pass.
# It is yours to edit. The functions that it calls are in scripts/ralph/plumbing.sh.
# shellcheck disable=SC1091,SC2034,SC2154  # it shares variables with that file
set -uo pipefail
CDPATH='' cd -- "$(dirname -- "$0")/../.." || exit 2
source scripts/ralph/plumbing.sh || exit 2

usage="Usage: scripts/ralph/ralph.sh [--tool AGENT] [N]
  AGENT  one of: $agent_names
  N      the most iterations: 10 by default; 0 for no limit
Environment: RALPH_MODEL, RALPH_TIMEOUT (seconds per iteration), RALPH_PUSH (0 or 1)
Exit: 0 done, 1 failed, stalled or blocked, 2 could not start, 3 work left"

prompt_file=scripts/ralph/prompt.md
tool=claude max=10 once=0
while (($# > 0)); do
  case $1 in
    -h | --help) say "$usage"; exit ;;
    --tool) tool=${2-}; shift ;;
    --tool=*) tool=${1#*=} ;;
    --once) once=1 ;;
    '' | *[!0-9]*) stop 2 "Cannot use: $1" "$usage" ;;
    *) max=$((10#$1)) ;;
  esac
  shift
done
((once)) && max=1

choose_agent "$tool" || stop 2 "No agent '$tool'." "$usage"
require jq "your package manager, or use ralph run, which needs no jq"
[ -f "$prompt_file" ] || stop 2 "$prompt_file is missing. Run: ralph init"
take_lock
open_prd scripts/ralph/prd.json
begin_run "$prompt_file with $tool" "$max"
blocked="Stopped: each open story is blocked, or waits for another:"
if [ -z "$(next_story)" ] && prd_is_whole && run_checks; then
  push_work
  [ -z "$(open_stories)" ] || stop 1 "$blocked $(open_stories)"
  stop 0 "Done: every story passes already."
fi

for ((i = 1; ; i++)); do
  if ((max > 0 && i > max)); then
    ((failures < max)) || stop 1 "Stopped: no iteration succeeded."
    stop 3 "Reached the iteration limit of $max with work left."
  fi
  say "" "=== Iteration $i ==="
  story=$(next_story)
  [ -z "$story" ] || tell "Your story: $story"
  write_prompt "$prompt_file"

  # Run the agent.
  if ! run_agent "${agent[@]}"; then
    ((failures < 3)) || stop 1 "Stopped: the agent failed 3 times in a row."
    continue
  fi
  remember_prd
  open=$(open_stories)

  # Push what passes the checks, and decide whether to stop.
  if run_checks; then
    if [ -z "$open" ]; then
      push_work
      stop 0 "Done: every story passes."
    elif claims_done || ! prd_is_whole; then
      tell "Not done. Open, or missing from the PRD: $open"
    else
      push_work
      [ "$(next_story)" ] || stop 1 "$blocked $open"
    fi
    ((once)) && stop 0 "One iteration is finished. Still open: $open"
  else
    tell "Not done: a story counts only when every check passes on a commit. Open: ${open:-none}"
    ((once)) && exit 1
  fi
  ((idle < 3)) || stop 1 "Stopped as stalled: nothing changed in 3 iterations."
done
