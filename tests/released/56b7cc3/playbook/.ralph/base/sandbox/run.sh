#!/usr/bin/env bash
# Runs the loop in a container that gets this project and one API key. The network stays open.
# Usage: sandbox/run.sh [the arguments of ./loop.sh]
set -euo pipefail
CDPATH='' cd -- "$(dirname -- "$0")/.."

key=ANTHROPIC_API_KEY

stop() {
  printf '%s\n' "$1" >&2
  exit 2
}

type -P docker >/dev/null || stop "docker is not installed."
[ -n "${!key-}" ] || stop "Export $key first. It is the only secret that the container gets."
[ -d .git ] || stop "Run this in the top folder of a clone: the container sees nothing outside it."
[ "$(id -u)" != 0 ] || stop "Run this as an ordinary user, not as root."

options=(--rm --init --user "$(id -u):$(id -g)" --volume "$PWD:/project")
options+=(--cap-drop ALL --security-opt no-new-privileges)
options+=(--env "$key" --env RALPH_MODEL --env RALPH_TIMEOUT)
if [[ -t 0 && -t 1 ]]; then
  options+=(-it)
fi

image=$(docker build -q sandbox)
exec docker run "${options[@]}" "$image" ./loop.sh "$@"
