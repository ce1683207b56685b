#!/usr/bin/env bash
# Stands in for an agent. It records each call in $FAKE, then does what the test wrote in $FAKE/behaviour.
# There, $n is the number of the call and $prompt its input. Asked for a stream, it speaks as Claude does.
# shellcheck disable=SC2317  # the behaviour calls these functions
n=$(($(cat "$FAKE/calls" 2>/dev/null || echo 0) + 1))
prompt=$(cat)
printf '%s\n' "$prompt" >"$FAKE/prompt.$n"
printf '%s\n' "${0##*/} $*" >"$FAKE/command.$n"
echo "$n" >"$FAKE/calls"
case " $* " in *" stream-json "*) stream=1 ;; *) stream= ;; esac
final=

json() {
  printf '%s\n' "$1" | sed 's/[\\"]/\\&/g' | awk '{ printf "%s%s", (NR > 1 ? "\\n" : "\""), $0 } END { printf "\"" }'
}

# event TYPE BLOCK-TYPE FIELD TEXT
event() {
  if [ "$stream" ]; then
    printf '{"type":"%s","message":{"content":[{"type":"%s","%s":%s}]}}\n' "$1" "$2" "$3" "$(json "$4")"
  else
    printf '%s\n' "$4"
  fi
}

say() { final=$1; event assistant text text "$1"; }
tool_output() { event user tool_result content "$1"; }
echo_prompt() { event user text text "$prompt"; }
commit() { git add -A && git commit -qm "Call $n"; }
work() { echo "$n" >>work.txt; commit; }
# Records a process id, for a test to wait for or to find ended.
mark() { echo "${2:-$$}" >"$FAKE/$1.tmp" && mv "$FAKE/$1.tmp" "$FAKE/$1"; }

# Marks the first open story as passing.
pass_story() {
  local prd=scripts/ralph/prd.json
  [ -f "$prd" ] || return 0
  awk '!seen && sub(/"passes": *false/, "\"passes\": true") { seen = 1 } 1' "$prd" >"$FAKE/prd" && cat "$FAKE/prd" >"$prd"
}

# Marks the story that the loop has assigned as passing, and leaves its id in $story.
tick() {
  local prd=scripts/ralph/prd.json
  story=${1:-$(sed -n 's/^Your story: \([^ ]*\).*/\1/p' <<<"$prompt")}
  awk -v id="\"$story\"" '/"id"/ { here = index($0, id) } here { sub(/"passes": *false/, "\"passes\": true") } 1' \
    "$prd" >"$FAKE/prd" && cat "$FAKE/prd" >"$prd"
}

is_review() { [[ $prompt == *"## Your answer"* ]]; }
claim() { touch .ralph/done; }
finish() { pass_story; work; claim; }

trap '[ $? = 0 ] && [ "$stream" ] && printf "{\"type\":\"result\",\"subtype\":\"success\",\"is_error\":false,\"result\":%s}\n" "$(json "$final")"' EXIT
# shellcheck source=/dev/null
. "$FAKE/behaviour"
exit 0
