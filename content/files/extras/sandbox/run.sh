#!/usr/bin/env bash
# Runs the loop in a container that gets this project and one API key. The network stays open.
# Usage: sandbox/run.sh [the arguments of ./loop.sh]
set -euo pipefail
CDPATH='' cd -- "$(dirname -- "$0")/.."

key=ANTHROPIC_API_KEY
# The script hands over to this program inside the container, so it has to be built for Linux.
program=${RALPH_BOOK_FOR_LINUX:-$(type -P ralph-book || true)}

stop() {
  printf '%s\n' "$1" >&2
  exit 2
}

type -P docker >/dev/null || stop "docker is not installed."
[ -n "${!key-}" ] || stop "Export $key first. It is the only secret that the container gets."
[ -d .git ] || stop "Run this in the top folder of a clone: the container sees nothing outside it."
[ "$(id -u)" != 0 ] || stop "Run this as an ordinary user, not as root."
needs_program="Set RALPH_BOOK_FOR_LINUX to the full path of a ralph-book from a Linux archive."
[[ $program = /* && -f $program ]] || stop "$needs_program"

options=(--rm --init --user "$(id -u):$(id -g)" --volume "$PWD:/project")
options+=(--volume "$program:/usr/local/bin/ralph-book:ro")
options+=(--cap-drop ALL --security-opt no-new-privileges)
options+=(--env "$key" --env RALPH_MODEL --env RALPH_TIMEOUT)
if [[ -t 0 && -t 1 ]]; then
  options+=(-it)
fi

image=$(docker build -q sandbox)
docker run "${options[@]}" "$image" ralph-book --version >/dev/null ||
  stop "$program does not run in the container. $needs_program"
exec docker run "${options[@]}" "$image" ./loop.sh "$@"
