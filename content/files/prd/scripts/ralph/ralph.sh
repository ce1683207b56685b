#!/usr/bin/env bash
# A Ralph loop: gives each story of the PRD to an agent with a fresh context, until all pass.
# Usage: scripts/ralph/ralph.sh [--tool AGENT] [N], for up to N iterations (10; 0 for no limit)
# Environment: RALPH_MODEL, RALPH_TIMEOUT (seconds), RALPH_PUSH=1, RALPH_PLAIN=1, IS_SANDBOX=1
# Exit: 0 done, 1 failed, stalled or blocked, 2 could not start, 3 work left
set -uo pipefail
usage=$(sed -n '/^# Usage/,/^# Exit/s/^# //p' "$0")
stop() { printf '%s\n' "${@:2}" >&2; exit "$1"; } # stop CODE LINE...
CDPATH='' cd -- "$(dirname -- "$0")/../.." || exit 2

prd=scripts/ralph/prd.json tool='' max=10 once='' model=${RALPH_MODEL-}
while (($# > 0)); do
  case $1 in
    -h | --help) stop 0 "$usage" ;;
    --tool) tool=${2:-none}; shift ;;
    --tool=*) tool=${1#*=} ;;
    --once) once=--once max=1 ;;
    '' | *[!0-9]*) stop 2 "Cannot use: $1" "$usage" ;;
    *) max=$((10#$1)) ;;
  esac
  shift
done

# ralph-book runs the same loop, with a sandbox and a judge. All below is the plain loop.
if [ "${RALPH_PLAIN-}" != 1 ] && type -P ralph-book >/dev/null; then
  echo "Handing over to \`ralph-book run\`. RALPH_PLAIN=1 keeps to this script."
  exec ralph-book run "${once:-$max}" ${tool:+--agent "$tool"}
fi

export CLAUDE_CODE_DISABLE_BACKGROUND_TASKS=1 GEMINI_CLI_TRUST_WORKSPACE=true
export GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS=true GITHUB_COPILOT_PROMPT_MODE_WORKSPACE_MCP=true
export COPILOT_TASK_WAIT_TIMEOUT_SECONDS=86400
case ${tool:=claude} in
  claude) agent=(claude -p --dangerously-skip-permissions ${model:+--model "$model"}) ;;
  codex) agent=(codex exec --dangerously-bypass-approvals-and-sandbox ${model:+-m "$model"} -) ;;
  gemini) agent=(gemini --approval-mode yolo -p Begin. ${model:+-m "$model"}) ;;
  opencode) agent=(opencode run --auto ${model:+-m "$model"}) ;;
  amp) agent=(amp -x ${model:+--mode "$model"}) ;;
  copilot) agent=(copilot --allow-all --no-ask-user ${model:+--model "$model"}) ;;
  qwen) agent=(qwen --yolo ${model:+-m "$model"}) ;;
  cursor) agent=(xargs -0 agent -p --force --trust ${model:+--model "$model"}) ;;
  *) stop 2 "No agent '$tool'." "$usage" ;;
esac
type jq "${tool/cursor/agent}" >/dev/null || stop 2 "Install it, and try again."
branch=$(jq -r '.branchName // empty' "$prd") || stop 2 "$prd cannot be read."

# The checks are the lines such as "- Tests: `make test`" under "## Validation" in AGENTS.md.
read_checks() {
  awk -F'`' '/^## / { inside = /^## Validation/ }
    inside && $1 ~ /^- .*: $/ && $2 !~ /^\[[a-z]/ { print $2 }' AGENTS.md
}
uncommitted() { git status --porcelain -unormal --ignore-submodules=none -- :/ ':!.ralph'; }
snapshot() { git rev-parse -q --verify HEAD; uncommitted; git diff; }

# Runs a command, and ends its process group when it exits or when time is up.
limited() {
  set -m
  "$@" & job=$!
  (sleep "$timeout"; echo "Timed out."; kill -- "-$job"; sleep 3; kill -9 -- "-$job") & timer=$!
  disown "$timer"; set +m
  wait "$job"; local status=$?
  kill -9 -- "-$timer" "-$job" 2>/dev/null
  return "$status"
}

# What fails is written down for the next prompt.
checks_pass() {
  [ "$checks" ] || checks=$(read_checks)
  while IFS= read -r check; do
    limited bash -c "$check" </dev/null >"$lock/output" 2>&1 && continue
    { echo "Check failed: $check"; tail -n 40 "$lock/output"; } | tee -a "$lock/feedback"
  done <<<"$checks"
  uncommitted | sed 's/^.../Not committed: /' | tee -a "$lock/feedback"
  [ ! -s "$lock/feedback" ]
}

timeout=${RALPH_TIMEOUT:-3600} checks=$(read_checks) failures=0 idle=0
[[ $timeout =~ ^[0-9]+$ ]] || stop 2 "RALPH_TIMEOUT must be a number of seconds."
((10#$timeout > 0)) || timeout=99999999
yours=$(uncommitted) || stop 2 "The loop needs a repository. Run: git init"
[ -z "$yours" ] || stop 2 "The agent could destroy these. Commit or stash them first:" "$yours"
lock=$(git rev-parse --absolute-git-dir)/ralph.lock
mkdir "$lock" 2>/dev/null || stop 2 "There is another loop here. If there is not, remove $lock"
echo $$ >"$lock/pid"
trap 'kill -- ${job:+"-$timer" "-$job"} 2>/dev/null; rm -rf "$lock"' EXIT
trap 'exit 130' INT; trap 'exit 143' TERM
trap '' TTIN TTOU # A command that reads the terminal then fails, and does not hang.

printf '%s\n' "The agent skips its permission prompts, and can do all that you can." \
  "The checks are:" "${checks:-none}"
[ "${IS_SANDBOX-}" = 1 ] || { read -r -p "Start? [y/N] " answer && [[ $answer = [yY]* ]]; } ||
  stop 2 "Not started. Install ralph-book, or run this in a sandbox with IS_SANDBOX=1."
[[ -z $branch || $branch = "$(git branch --show-current)" ]] || git switch -c "$branch" ||
  stop 2 "Switch to $branch to go on there, or give the PRD a new branchName."

for ((i = 1; max == 0 || i <= max; i++)); do
  prompt=$(cat scripts/ralph/prompt.md) || exit 1
  echo "=== Iteration $i ==="
  mkdir -p .ralph && rm -f .ralph/done .ralph/blocked
  # Some agents would attach the file that follows an @.
  [ -s "$lock/feedback" ] && prompt+=$'\n\n## From the loop\n\n'$(sed 's/@/\\@/g' "$lock/feedback")
  rm -f "$lock/feedback"
  before=$(snapshot)
  if limited "${agent[@]}" <<<"$prompt"; then failures=0; else failures=$((failures + 1)); fi
  [ -f .ralph/blocked ] && stop 1 "The agent is blocked: $(cat .ralph/blocked)"
  ((failures == 3 || (failures == max && max > 0))) && stop 1 "Stopped: the agent keeps failing."
  ((failures == 0)) || { sleep $((2 ** failures)); continue; }
  if [ "$(snapshot)" = "$before" ]; then idle=$((idle + 1)); else idle=0; fi
  if checks_pass; then
    [[ ${RALPH_PUSH-} = 1 && $checks ]] && limited git push --no-follow-tags origin HEAD
    [ "$(jq '.userStories // .user_stories // .stories // .tasks // .features
      | length > 0 and all(.passes == true)' "$prd")" = true ] &&
      stop 0 "Done: every story passes, on the agent's word. This is not verified."
    [ "$once" ] && stop 0 "One iteration is finished."
  fi
  [ "$once" ] && exit 1
  ((idle < 3)) || stop 1 "Stopped as stalled: nothing changed in 3 iterations."
done
stop 3 "Reached the iteration limit of $max with work left."
