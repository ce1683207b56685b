#!/usr/bin/env bash
# Tuned: this loop greets its user.
echo "Good evening."
# A Ralph loop: starts Claude Code again and again, each time with a fresh context.
# It is yours to edit. The functions that it calls are in scripts/ralph/plumbing.sh.
# shellcheck disable=SC1091,SC2034,SC2154  # it shares variables with that file
set -uo pipefail
CDPATH='' cd -- "$(dirname -- "$0")" || exit 2
source scripts/ralph/plumbing.sh || exit 2

usage='Usage: ./loop.sh [MODE] [N]
       ./loop.sh plan-work "SCOPE" [N]
  MODE  build (the default), plan, or any other that has a PROMPT_<mode>.md
  N     the most iterations: 50 for build, 5 for the rest; 0 for no limit
Environment: RALPH_MODEL, RALPH_TIMEOUT (seconds per iteration), RALPH_PUSH (0 or 1)
Exit: 0 done, 1 failed, stalled or blocked, 2 could not start, 3 work left'

export CLAUDE_CODE_DISABLE_BACKGROUND_TASKS=1
agent=(claude -p --dangerously-skip-permissions)
[ -z "${RALPH_MODEL-}" ] || agent+=(--model "$RALPH_MODEL")

# Choose the prompt.
mode=build max=50 scope=''
case ${1-} in
  -h | --help) say "$usage"; exit ;;
  [a-zA-Z]*) mode=$(mode_name "$1"); shift ;;
esac
[ "$mode" = build ] || max=5
prompt_file=$(find_prompt "$mode") || stop 2 "No mode '$mode': $prompt_file is missing." "$usage"
if [ "$mode" = plan-work ]; then
  scope=${1-}; shift
  is_scope "$scope" || stop 2 "plan-work needs a scope." "$usage"
fi
if (($# > 0)); then
  is_number "$*" || stop 2 "Cannot use: $*" "$usage"
  max=$((10#$1))
fi

require "${agent[0]}" 'npm install -g @anthropic-ai/claude-code'
take_lock
if [ "$mode" = plan-work ] && on_default_branch; then
  stop 2 "plan-work needs a work branch: git switch -c ralph/NAME"
fi
begin_run "$prompt_file with ${agent[0]}" "$max"

# Bash has read all of this loop before it starts, so you can edit the file while it runs.
for ((i = 1; ; i++)); do
  if ((max > 0 && i > max)); then
    ((failures < max)) || stop 1 "Stopped: no iteration succeeded."
    [ "$mode" = build ] || stop 0 "Reached the iteration limit of $max."
    stop 3 "Reached the iteration limit of $max with work left."
  fi
  say "" "=== Iteration $i ==="
  write_prompt "$prompt_file" "$scope"

  # Run the agent.
  if ! run_agent "${agent[@]}"; then
    ((failures < 3)) || stop 1 "Stopped: the agent failed 3 times in a row."
    continue
  fi

  # Push what passes the checks, and decide whether to stop. Only a build has checks.
  if [ "$mode" != build ]; then
    claims_done && stop 0 "Done."
    ((idle == 0)) || stop 0 "Done: this iteration changed nothing."
  elif run_checks; then
    push_work
    claims_done && stop 0 "Done."
  elif claims_done; then
    tell "Not done: the claim in .ralph/done counts only when every check passes on a commit."
  fi
  ((idle < 3)) || stop 1 "Stopped as stalled: nothing changed in 3 iterations."
done
