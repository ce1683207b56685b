#!/usr/bin/env bash
# A Ralph loop: starts Claude Code again and again, each time with a fresh context.
# It is yours to edit. The loop itself is the last forty lines.
set -uo pipefail
shopt -u patsub_replacement 2>/dev/null # an & in a scope stays an &
CDPATH='' cd -- "$(dirname -- "$0")" || exit 2

usage="Usage: ./loop.sh [MODE] [N]
       ./loop.sh plan-work \"SCOPE\" [N]

  MODE  build (the default), plan, or any other that has a PROMPT_<mode>.md
  N     the most iterations: 50 for build, 5 for the rest; 0 for no limit

Environment: RALPH_MODEL, RALPH_TIMEOUT (seconds per iteration), RALPH_PUSH (0 or 1)
Exit: 0 done, 1 failed, stalled or blocked, 2 could not start, 3 work left"

tool=claude install='npm install -g @anthropic-ai/claude-code'
agent=(claude -p --dangerously-skip-permissions ${RALPH_MODEL:+--model "$RALPH_MODEL"})

shopt -s nocaseglob # so AGENTS.m[d] finds that file in any letter case
say() { printf '%s\n' "$@"; }
stop() { say "${@:2}" >&2; exit "$1"; }
tell() { say "$@"; feedback+=$(say "$@")$'\n'; } # also goes into the next prompt
branch() { git symbolic-ref -q --short HEAD; }
changes() { git status --porcelain -uall -- . ':!.ralph' | cut -c4- | sort; }

# Differs after any commit or edit, which is how a stall is noticed. A growing log, such as nohup.out, is no edit.
snapshot() {
  git rev-parse -q --verify HEAD
  changes
  git ls-files -zmo --exclude-standard -- . ':!.ralph' ':!*.log' ':!*.out' | xargs -0 cksum -- 2>/dev/null
}

on_default_branch() {
  local default
  default=$(git symbolic-ref -q --short refs/remotes/origin/HEAD)
  case $(branch) in main | master | "${default#origin/}") ;; *) false ;; esac
}

end_group() {
  kill -TERM -- "-$1" || return
  for _ in {1..30}; do sleep 0.1; kill -0 -- "-$1" || return; done
  kill -KILL -- "-$1"
} 2>/dev/null

# Runs a command in its own process group, so that it and its children end together:
# when it exits, when time is up, or when this script dies.
supervise() {
  local status watchdog
  set -m
  { "$@"; exit; } <&0 & job=$!
  {
    for ((s = 0; s < timeout || timeout == 0; s++)); do sleep 1; kill -0 $$ || break; done
    ((s == timeout)) && say "Timed out after $timeout s."
    end_group "$job"
  } 2>/dev/null & watchdog=$!
  set +m
  wait "$job" 2>/dev/null; status=$?
  { kill -KILL -- "-$watchdog"; wait "$watchdog"; } 2>/dev/null
  end_group "$job"; job=
  return "$status"
}

# A check is a list item under "Validation" in AGENTS.md, with its command in backticks.
listed_checks() {
  cat AGENTS.m[d] | LC_ALL=C tr -d '\r\000' | LC_ALL=C awk '
    /^ *(```|~~~)/ { fenced = !fenced; next }
    fenced { next }
    /^ *<!--/, /-->/ { next }
    /^(=+|--+) *$/ && above ~ /^[^ \t#*+0-9-]/ { $0 = (/=/ ? "# " : "## ") above } # an underlined heading
    { above = $0 }
    /^[^ -~]*#+ / && (!depth || length($1) <= depth) {
      depth = tolower($0) ~ /^[^a-z]*validation/ ? gsub(/#/, "", $1) : 0
    }
    { item = /^[ \t]*([-*+]|[0-9]+[.)]) / || item && /^[ \t]/ }
    depth && item && match($0, /`+/) {
      ticks = substr($0, RSTART, RLENGTH); $0 = substr($0, RSTART + RLENGTH); item = 0
      $0 = substr($0, 1, index($0, ticks) - 1); gsub(/^ *(\$ )?| +$/, "")
      if (!/^([[<][A-Za-z].*[]>]|\.\.\.|TODO|TBD|#.*)$| <[A-Za-z_-]+>( |$)/) print # no placeholders
    }'
} 2>/dev/null

# Checks only ever add up during a run, so the agent cannot pass by deleting one.
read_checks() { checks=$({ say "$checks"; listed_checks; } | awk 'NF && !seen[$0]++'); }

run_checks() {
  local check status=0
  read_checks
  uncommitted=$(comm -13 <(say "$yours") <(changes)) # before the checks leave files of their own
  [ -n "$checks" ] || { say "AGENTS.md lists no checks, so this work is unverified."; return 0; }
  while IFS= read -r check; do
    if supervise bash -c "$check" </dev/null >"$lock/output" 2>&1; then
      say "Check passed: $check"
    else
      tell "Check failed: $check" "$(tail -n 30 "$lock/output" | cut -c-300)"; status=1
    fi
  done <<<"$checks"
  return "$status"
}

# Called once the checks pass. Files that were dirty before the run are yours, and do not hold it up.
push_work() {
  local remote
  case $push in 0 | false) return ;; '') on_default_branch && return ;; esac
  remote=$(git config "branch.$(branch).remote" || git remote | grep -x origin || git remote | head -n 1)
  [[ $remote && $checks && $(branch) && $(git rev-parse -q --verify HEAD) ]] || return
  if [ "$uncommitted" ]; then
    tell "Not pushed, because these are not committed:" "$(head -n 10 <<<"$uncommitted")"
  else
    GIT_TERMINAL_PROMPT=0 git push -q -u "$remote" HEAD || say "The push failed. Your commits are safe here."
  fi
}

mode=build max=50
case ${1-} in
  -h | --help) say "$usage"; exit ;;
  [a-zA-Z]*) mode=$(say "$1" | tr '[:upper:]' '[:lower:]' | tr _ -); shift ;;
esac
[ "$mode" = build ] || max=5
for prompt_file in PROMPT_{"${mode//-/_}","$mode"}.m[d]; do [ -f "$prompt_file" ] && break; done
[ -f "$prompt_file" ] || stop 2 "No mode '$mode': PROMPT_${mode//-/_}.md is missing." "" "$usage"
if [ "$mode" = plan-work ]; then
  [[ ${1-} =~ [^0-9] && $1 != -* ]] || stop 2 "plan-work needs a scope." "" "$usage"
  on_default_branch && stop 2 "plan-work needs a work branch: git switch -c ralph/NAME"
  scope=$1; shift
fi
[[ $# -le 1 && ${1-0} =~ ^[0-9]+$ ]] || stop 2 "Cannot use: $*" "" "$usage"
max=$((10#${1-$max}))

timeout=${RALPH_TIMEOUT:-3600}
push=$(cat ralph.tom[l] 2>/dev/null | LC_ALL=C tr -cd '#-~\n' | sed -nE 's/^(loop(\.|=.*[{,]))?push=([a-z]*).*/\3/p')
push=${RALPH_PUSH:-$push}
[[ $timeout =~ ^(0|[1-9][0-9]*)$ ]] || stop 2 "RALPH_TIMEOUT must be a number of seconds."
[[ $push =~ ^(0|1|false|true)?$ ]] || stop 2 "RALPH_PUSH must be 0 or 1."
type -P "$tool" >/dev/null || stop 2 "$tool is not installed. Run: $install"
lock=$(git rev-parse --absolute-git-dir)/ralph.lock || stop 2 "The loop needs a repository. Run: git init"

# One loop to a working tree. `ralph run` takes the same lock.
owner() { cat "$lock/pid" 2>/dev/null; }
refuse() { stop 2 "There is another loop in this working tree (process $(owner)). If not, remove $lock"; }
if ! mkdir "$lock" 2>/dev/null; then
  [ "$(owner)" ] || sleep 1
  old=$(owner) turn=$lock/after-$old
  { kill -0 "$old" && [[ $old != "$$" && $(ps -o stat= -p "$old") != *Z* ]]; } 2>/dev/null && refuse
  # Of several loops that find a dead owner, only one can make this folder. If it dies too, the next has a turn.
  until mkdir "$turn" 2>/dev/null; do
    sleep 1
    [[ -d $turn && $(owner) = "$old" ]] || refuse
    turn+=/again
  done
fi
say $$ >"$lock/pid"
job='' checks='' feedback='' failures=0 idle=0
trap 'trap "" INT TERM; for job in $job $(jobs -p); do end_group "$job"; done; rm -rf "$lock"' EXIT
trap 'exit 130' INT
trap 'exit 143' TERM

yours=$(changes)
read_checks
say "Ralph: $prompt_file with $tool on $(branch || say 'a detached HEAD'), iteration limit ${max/#0/none}" \
  "Warning: permission prompts are skipped. The agent can do all that you can, so use a sandbox."

for ((i = 1; i <= max || max == 0; i++)); do
  ((failures)) && sleep $((2 ** failures))
  say "" "=== Iteration $i ==="
  mkdir -p .ralph && rm -f .ralph/done .ralph/blocked
  prompt=$(cat "$prompt_file") || stop 1 "Stopped: $prompt_file is gone."
  [ "$mode" = plan-work ] && prompt=${prompt//\$\{WORK_SCOPE\}/$scope}
  [ "$feedback" ] && prompt+=$'\n\n## From the loop\n\n'$feedback
  say "$prompt" >"$lock/prompt"

  before=$(snapshot)
  supervise "${agent[@]}" <"$lock/prompt"; status=$?
  [ -f .ralph/blocked ] && stop 1 "The agent is blocked: $(cat .ralph/blocked)"
  if ((status)); then
    tell "Iteration $i failed with status $status, and may have left work unfinished."
    ((++failures < 3)) || stop 1 "Stopped: the agent failed 3 times in a row."
    continue
  fi
  failures=0 feedback=''
  if [ "$(snapshot)" = "$before" ]; then idle=$((idle + 1)); else idle=0; fi

  if [ "$mode" != build ]; then
    [[ -f .ralph/done || $idle -gt 0 ]] && stop 0 "Done."
  elif run_checks; then
    push_work
    [ -f .ralph/done ] && stop 0 "Done."
  elif [ -f .ralph/done ]; then
    tell "Not done: the claim in .ralph/done counts only when every check passes."
  fi
  ((idle < 3)) || stop 1 "Stopped as stalled: nothing changed in 3 iterations."
done

((failures < max)) || stop 1 "Stopped: no iteration succeeded."
[ "$mode" = build ] || stop 0 "Reached the iteration limit of $max."
stop 3 "Reached the iteration limit of $max with work left."
