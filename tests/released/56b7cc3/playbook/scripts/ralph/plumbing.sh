#!/usr/bin/env bash
# The plumbing that loop.sh and ralph.sh share. They read it with `source`.
# It is written for bash 3.2 and any awk, so that it runs on macOS as it comes.
# shellcheck disable=SC2034  # the scripts read some of these variables

shopt -s nocaseglob                     # AGENTS.m[d] finds that file in any letter case
shopt -u patsub_replacement 2>/dev/null # an & in a scope stays an &

failures=0           # iterations in a row in which the agent failed
idle=0               # iterations in a row that changed nothing
feedback=''          # what the next prompt will say about this iteration
prompt_is_argument=0 # 1 for an agent that does not read standard input

# --- Messages and arguments ---

say() { printf '%s\n' "$@"; }

# stop CODE MESSAGE...
stop() {
  say "${@:2}" >&2
  exit "$1"
}

# Says something to you now, and to the agent in the next prompt.
tell() {
  say "$@"
  feedback+=$(say "$@")$'\n'
}

# require PROGRAM HOW-TO-INSTALL
require() { type -P "$1" >/dev/null || stop 2 "$1 is not installed. Install it with: $2"; }

is_number() { [[ $1 =~ ^[0-9]+$ ]]; }
is_scope() { [[ $1 =~ [^0-9] && $1 != -* ]]; }
mode_name() { say "$1" | tr '[:upper:]' '[:lower:]' | tr _ -; }

# Prints the name of a mode's prompt, and fails if there is no such file.
find_prompt() {
  local file
  for file in PROMPT_"${1//-/_}".m[d] PROMPT_"$1".m[d]; do
    if [ -f "$file" ]; then
      say "$file"
      return
    fi
  done
  say "PROMPT_${1//-/_}.md"
  return 1
}

# --- A run and its iterations ---

# begin_run WHAT LIMIT
begin_run() {
  read_settings
  run_branch=$(branch)
  find_your_files
  read_checks
  say "Ralph: $1 on ${run_branch:-a detached HEAD}, iteration limit ${2/#0/none}"
  say "Warning: permission prompts are skipped. The agent can do all that you can: use a sandbox."
}

read_settings() {
  local key
  push=${RALPH_PUSH:-$(setting push)}
  [[ $push =~ ^(0|1|false|true)?$ ]] || stop 2 "RALPH_PUSH must be 0 or 1."
  for key in command checks; do
    if [ "$(setting "$key")" ]; then
      say "Warning: this script ignores \`$key\` in ralph.toml. To use it, run: ralph run" >&2
    fi
  done
}

# The start of a key's value in ralph.toml: true, false, or the first sign of a string or a list.
setting() {
  cat ralph.tom[l] 2>/dev/null | LC_ALL=C tr -cd '!-~\n' |
    sed -nE "s/^(loop\.|loop=.*[{,])?\"?$1\"?=(true|false|.).*/\2/p"
}

# write_prompt FILE [SCOPE]
write_prompt() {
  local prompt
  prompt=$(cat "$1") || stop 1 "Stopped: $1 is gone."
  if [ "${2-}" ]; then
    prompt=${prompt//\$\{WORK_SCOPE\}/$2}
  fi
  say "$prompt" >"$lock/prompt"
  if [ "$feedback" ]; then
    # Some agents would attach the file that follows an @.
    printf '\n## From the loop\n\n%s' "$feedback" | LC_ALL=C sed 's/@/\\@/g' >>"$lock/prompt"
  fi
}

# Gives the prompt to a command, and counts `failures` and `idle`.
run_agent() {
  local before status
  ((failures == 0)) || sleep $((2 ** failures))
  mkdir -p .ralph
  rm -f .ralph/done .ralph/blocked
  before=$(snapshot)

  if ((prompt_is_argument)); then
    # The space keeps a prompt that opens with a dash from looking like a flag.
    supervise "$timeout" "$@" "$(LC_ALL=C sed '1s/^-/ -/' "$lock/prompt")" </dev/null
  else
    supervise "$timeout" "$@" <"$lock/prompt"
  fi
  status=$?

  [ -f .ralph/blocked ] && stop 1 "The agent is blocked: $(cat .ralph/blocked)"
  if ((status != 0)); then
    failures=$((failures + 1))
    tell "The last iteration failed with status $status, and may have left work unfinished."
    return 1
  fi
  failures=0 feedback=''
  if [ "$(snapshot)" = "$before" ]; then idle=$((idle + 1)); else idle=0; fi
}

claims_done() { [ -f .ralph/done ]; }
branch() { git symbolic-ref -q --short HEAD; }
head_commit() { git rev-parse -q --verify HEAD; }

# Differs after any commit or edit. A growing log, such as nohup.out, is no edit.
snapshot() {
  local nested
  head_commit
  git status --porcelain -uall -- . ':!.ralph' | cut -c4- | sort
  git ls-files -zmo --exclude-standard -- . ':!.ralph' ':!*.log' ':!*.out' | xargs -0 cksum --
  # A commit in a submodule or a nested repository is work too.
  find . -name node_modules -prune -o -name .git -prune -print | while IFS= read -r nested; do
    git --git-dir="$nested" rev-parse -q --verify HEAD
  done
} 2>/dev/null

# --- Uncommitted files: yours, or the agent's ---

# You steer a running loop through these, so a change to one is never unfinished work.
steering_files=(':!.ralph' ':!ralph.toml' ':!loop.sh' ':(exclude,icase)PROMPT_*.md' ':!specs/*.md'
  ':!scripts/ralph/*.sh' ':!scripts/ralph/*.md')
leftovers_file=.ralph/runs/uncommitted-v1.txt

# One line for each. A tracked file's line has a tab and a checksum, so it differs after an edit.
uncommitted_files() {
  local root entry name
  root=$(git rev-parse --show-toplevel)
  git status --porcelain -z -uall --no-renames --ignore-submodules=untracked \
    -- :/ "${steering_files[@]}" |
    while IFS= read -r -d '' entry; do
      name=${entry:3}
      if [[ $entry = '??'* ]]; then
        say "$name"
      else
        say "$name"$'\t'"$(cksum <"$root/$name")"
      fi
    done
} 2>/dev/null

# without LINES: copies standard input, less those lines.
without() { LC_ALL=C comm -23 <(LC_ALL=C sort -u) <(say "" "$1" | LC_ALL=C sort -u); }

# What is uncommitted at the start is yours, unless the agent left it in the run before.
find_your_files() {
  not_the_agents=$(uncommitted_files | without "$(cat "$leftovers_file" 2>/dev/null)")
  run_has_begun=1
}

remember_leftovers() {
  [ "${run_has_begun-}" ] || return 0
  mkdir -p .ralph/runs
  uncommitted_files | without "$not_the_agents" >"$leftovers_file"
}

# --- The lock: one loop to a working tree. `ralph run` takes the same one. ---

take_lock() {
  lock=$(git rev-parse --absolute-git-dir) || stop 2 "The loop needs a repository. Run: git init"
  lock+=/ralph.lock
  if ! mkdir "$lock" 2>/dev/null && ! take_over_lock; then
    stop 2 "There is another loop in this working tree (process $(lock_owner))." \
      "If there is not, remove $lock"
  fi
  command_line $$ >"$lock/command-$$"
  say $$ >"$lock/pid"
  trap clean_up EXIT
  trap 'exit 130' INT
  trap 'exit 143' TERM
}

clean_up() {
  trap '' INT TERM
  end_watchdog
  end_job
  remember_leftovers
  rm -rf "$lock"
}

# Succeeds if the lock's owner is dead, and no other loop has noticed that first.
take_over_lock() {
  local owner turn
  [ "$(lock_owner)" ] || sleep 1 # a new owner needs a moment to write its id
  owner=$(lock_owner)
  is_a_running_loop "$owner" && return 1
  # Only one loop can make this folder. If that one dies too, the next has a turn.
  turn=$lock/after-$owner
  until mkdir "$turn" 2>/dev/null; do
    sleep 1
    [[ -d $turn && $(lock_owner) = "$owner" ]] || return 1
    turn+=/again
  done
}

# After a crash or a restart, the id may have gone to some other program.
is_a_running_loop() {
  local running
  kill -0 "$1" || return 1
  [[ $1 != "$$" && $(ps -o stat= -p "$1") != *Z* ]] || return 1
  running=$(command_line "$1")
  [ "$running" ] || return 0 # without ps, there is no telling
  if [ -s "$lock/command-$1" ]; then
    [ "$running" = "$(cat "$lock/command-$1")" ]
  else
    [[ $running = *ralph* || $running = *loop* ]]
  fi
} 2>/dev/null

lock_owner() { cat "$lock/pid" 2>/dev/null; }
command_line() { ps -ww -o args= -p "$1" 2>/dev/null; }

# --- Timeouts ---

timeout=${RALPH_TIMEOUT:-3600}
[[ $timeout =~ ^(0|[1-9][0-9]*)$ ]] || stop 2 "RALPH_TIMEOUT must be a number of seconds."
job='' watchdog=''
job_mark=RALPH_JOB_$$_$RANDOM=1 # in the environment of all that a job starts

# supervise SECONDS COMMAND...
# The command and all that it starts end together: when it exits, when time is up, or when this
# script dies. 0 seconds is no limit.
supervise() {
  local status
  rm -f "$lock/timed-out"
  start_job "${@:2}"
  set -m
  watch_job "$1" </dev/null &
  watchdog=$!
  set +m

  wait "$job" 2>/dev/null
  status=$?
  if [ -f "$lock/timed-out" ]; then
    wait "$watchdog" 2>/dev/null
    say "Timed out after $1 s." >&2
    status=124
  fi
  end_watchdog
  end_job
  return "$status"
}

# A job gets a process group of its own. A read from the terminal must fail, or it would hang.
start_job() {
  if type -P setsid >/dev/null; then
    (trap - INT QUIT; exec setsid env "$job_mark" "$@") <&0 &
  else
    set -m
    (trap '' TTIN TTOU; exec env "$job_mark" "$@") <&0 &
    set +m
  fi
  job=$!
}

watch_job() {
  local seconds=0
  while kill -0 $$ && ((seconds < $1 || $1 == 0)); do
    sleep 1
    seconds=$((seconds + 1))
  done
  touch "$lock/timed-out"
  end_job
  kill -0 $$ || remember_leftovers
} 2>/dev/null

end_watchdog() {
  [ "$watchdog" ] || return 0
  kill -KILL -- "-$watchdog"
  wait "$watchdog"
  watchdog=''
} 2>/dev/null

# Asks the job's processes to end, and makes them after three seconds.
end_job() {
  local targets
  [ "$job" ] || return 0
  read -r -a targets <<<"-$job $(job_processes | tr '\n' ' ')"
  kill -TERM -- "${targets[@]}"
  for _ in {1..30}; do
    any_alive "${targets[@]}" || break
    sleep 0.1
  done
  kill -KILL -- "${targets[@]}"
  job=''
} 2>/dev/null

any_alive() {
  local target
  for target in "$@"; do
    kill -0 -- "$target" && return
  done
  return 1
}

# Agents run their tools outside the job's group. Those are found by their parents and, on Linux,
# by the mark in their environment.
job_processes() {
  ps -A -o pid= -o ppid= -o pgid= | awk -v job="$job" '
    $1 > 1 { parent[$1] = $2; group[$1] = $3 }
    END {
      for (pid in parent) {
        ancestor = pid
        while (ancestor in parent && group[ancestor] != job) ancestor = parent[ancestor]
        if (ancestor in parent) print pid
      }
    }'
  grep -ls "$job_mark" /proc/[0-9]*/environ | cut -d/ -f3
}

# --- Checks ---

checks='' # one command to a line

# Succeeds if every check passes on a commit. That commit is then `checked_commit`.
run_checks() {
  local check status=0 checked_branch before
  read_checks
  checked_commit=$(head_commit)
  checked_branch=$(branch)
  if [ -z "$checks" ]; then
    say "AGENTS.md lists no checks, so this work is unverified."
    return 0
  fi

  before=$(uncommitted_files)
  while IFS= read -r check; do
    if supervise "$timeout" bash -c "$check" </dev/null >"$lock/output" 2>&1; then
      say "Check passed: $check"
    else
      tell "Check failed: $check" "$(tail -n 30 "$lock/output" | cut -c-300)"
      status=1
    fi
  done <<<"$checks"

  [ "$(branch)" = "$checked_branch" ] || stop 1 "Stopped: the branch changed while the checks ran."
  if [ "$(head_commit)" != "$checked_commit" ]; then
    tell "The checks do not count, because a commit was made while they ran."
    status=1
  fi
  checks_saw_the_commit "$before" || status=1
  return "$status"
}

# checks_saw_the_commit FILES-UNCOMMITTED-BEFORE
# A fix that is not committed, or that a check such as `ruff --fix` makes, passes only here.
checks_saw_the_commit() {
  local after new_untracked unfinished
  after=$(uncommitted_files)
  # A new file that a check leaves, such as a coverage report, is nobody's work.
  new_untracked=$(say "$after" | without "$1" | grep -av $'\t')
  not_the_agents+=$'\n'$new_untracked
  unfinished=$(say "$1" "$after" | without "$not_the_agents" | cut -f1 | sort -u)
  [ "$unfinished" ] || return 0
  tell "Commit the work and whatever a check has corrected, and have git ignore generated files." \
    "The checks do not count while these are not committed:" "$(head -n 10 <<<"$unfinished")"
  return 1
}

# Checks only ever add up during a run, so the agent cannot pass by deleting one.
read_checks() { checks=$({ say "$checks"; listed_checks; } | awk 'NF && !seen[$0]++'); }

# The commands under "Validation" in AGENTS.md: the first of each list item, and each line of a
# shell fence. Prose is never run.
listed_checks() {
  cat AGENTS.m[d] | LC_ALL=C tr -d '\r\000' | LC_ALL=C awk -v apostrophes="'|’" '
    function trim(text) { gsub(/^[ \t]+|[ \t]+$/, "", text); return text }
    function among(list, word) { return index(" " list " ", " " word " ") }

    # Lower-case words with one space between them, less any remark in parentheses.
    function words(text) {
      text = tolower(text)
      gsub(apostrophes "|\\([^)]*\\)", "", text)
      gsub(/[^a-z]+/, " ", text)
      return trim(text)
    }

    function is_placeholder(command) {
      return command ~ /^([[<][A-Za-z].*[]>]|\.\.\.|TODO|TBD|N\/A|n\/a|none|#.*)$/ ||
        command ~ /(^| )<[A-Za-z_-]+>( |$)/
    }

    function offer(command) { if (section && !forbidden && !is_placeholder(command)) print command }

    # "Validation commands" lists checks. "Validation rules for forms" does not.
    function is_about_checks(title,    word, n, allowed) {
      allowed = "and command commands check checks checklist step steps gate gates test tests"
      allowed = allowed " testing verification quality backpressure loop before commit committing"
      for (n = split(words(title), word, " "); n > 1; n--) if (!among(allowed, word[n])) return 0
      return word[1] == "validation"
    }

    function forbids(text) {
      text = words(text)
      return text ~ /(never|not|dont) run/ ||
        text ~ /^(never|do not|dont|avoid|forbidden|prohibited|banned|dangerous)( commands)?$/
    }

    function heading(level, title) {
      if (!section || level <= section) section = is_about_checks(title) ? level : 0
      forbidden = forbids(title)
    }

    # A check follows nothing, a label or "Run", in a sentence with no "never", "if" or the like.
    function is_offered(before, after,    lead, cautions) {
      sub(/ only:[ \t*_]*$/, ":", before) # "Unit tests only:" is a label
      lead = words(before)
      cautions = " (never|not|dont|avoid|if|when|unless|only|note|warning|example"
      cautions = cautions "|forbidden|prohibited|banned|dangerous) "
      gsub(apostrophes, "", after)
      if (before ~ /❌|🚫|⛔/) return 0
      if (tolower(after) ~ /^[^a-z]*(never|do not|dont) run( this| it)?[^a-z]*$/) return 0
      sub(/[^A-Za-z0-9 ].*/, "", after)
      if (" " lead " " tolower(after) " " ~ cautions) return 0
      gsub(/\([^)]*\)/, "", before)
      if (before ~ /([-:>=]|–|—|→)[ \t*_]*$/ || lead ~ /^([a-z]+ )?run( |$)/) return 1
      return lead !~ / / && !among("see read edit use the in", lead)
    }

    function end_item(    before, ticks, rest, end, command) {
      if (match(item, /`+/)) {
        before = substr(item, 1, RSTART - 1)
        ticks = substr(item, RSTART, RLENGTH)
        rest = substr(item, RSTART + RLENGTH)
        end = index(rest, ticks)
        command = trim(substr(rest, 1, end - 1))
        sub(/^\$ /, "", command)
        if (is_offered(before, substr(rest, end + length(ticks)))) offer(command)
      }
      item = ""
    }

    # Drops comments and joins continued lines.
    function fence_line(line) {
      if (line !~ "^[^#]*(\"|" apostrophes ")") sub(/(^| +)#.*/, "", line)
      if (line ~ /^\$ /) has_prompts = 1
      if (continued) code[count] = code[count] " " line
      else if (line != "" && line !~ /^- /) code[++count] = line
      continued = line ~ /(\\|\||&&)$/
      sub(/ *\\$/, "", code[count])
    }

    # Each check gets a shell of its own, so each repeats the `cd` or `export` above it.
    function end_fence(    n, setup) {
      for (n = 1; n <= count; n++) {
        if (has_prompts && !sub(/^\$ /, "", code[n])) code[n] = "# output"
        if (code[n] ~ /^(done|fi|esac|[}])( |$)|<</) return
      }
      for (n = 1; n <= count; n++) {
        if (code[n] ~ /^(cd|export|source|\.|set) [^&;]*$/) setup = setup code[n] " && "
        else if (!is_placeholder(code[n])) offer(setup code[n])
      }
    }

    fence && index(trim($0), fence) == 1 && /^[ \t]*(`+|~+)[ \t]*$/ {
      if (is_shell) end_fence()
      fence = ""
      next
    }
    fence { fence_line(trim($0)); next }
    /^[ \t]*(```+[^`]*|~~~.*)$/ {
      end_item()
      match($0, /`+|~+/)
      fence = substr($0, RSTART, RLENGTH)
      is_shell = words($0) ~ /^$|^(sh|bash|shell|zsh|console)( |$)/
      count = has_prompts = continued = 0
      next
    }
    /^ *<!--/, /-->/ { next }
    /^(=+|--+) *$/ && paragraph { heading(/=/ ? 1 : 2, paragraph); paragraph = ""; next }
    { paragraph = "" }
    /^[^ -~]*#+ / { end_item(); heading(gsub(/#/, "", $1), $0); next }
    /^[ \t]*([-*+]|[0-9]+[.)]) / { end_item(); sub(/[^ \t]+ (\[[ xX]\])?/, ""); item = $0; next }
    !NF { end_item(); next }
    item { item = item " " trim($0); next }
    /^[^ \t]/ { paragraph = $0; forbidden = /:[ *_]*$/ && forbids($0) }
    END { end_item(); if (fence && is_shell) end_fence() }'
} 2>/dev/null

# --- Pushing ---

# Pushes the commit that the checks passed on, and only to the branch that the run began on.
push_work() {
  local remote secrets
  remote=$(push_remote)
  [[ $push = 0 || $push = false ]] && return
  [[ $remote && $checks && $checked_commit ]] || return
  if [ -z "$run_branch" ]; then
    say "Not pushed, because this run began on a detached HEAD."
    return
  fi

  # Unless you ask for it, the default branch is not pushed.
  if [ -z "$push" ]; then
    if [[ $run_branch = main || $run_branch = master ]]; then
      default_branch=$run_branch
    elif ! ask_default_branch "$remote"; then
      say "The push failed: $remote did not name its default branch. Your commits are safe here."
      return
    fi
    if [ "$run_branch" = "$default_branch" ]; then
      say "Not pushed: $run_branch is pushed only with RALPH_PUSH=1."
      return
    fi
  fi

  secrets=$(unpushed_secrets)
  if [ "$(branch)" != "$run_branch" ]; then
    tell "Not pushed, because the work is not on $run_branch, where this run began."
  elif [ "$secrets" ]; then
    say "Not pushed, because a commit adds what may be a secret:" "$secrets" \
      "Take it out of the history or, if it is harmless, push once yourself."
  elif remote_git push -q -- "$remote" "$checked_commit:refs/heads/$run_branch"; then
    say "Pushed to $remote/$run_branch."
    git config "branch.$run_branch.merge" >/dev/null ||
      git branch -q --set-upstream-to "$remote/$run_branch" "$run_branch" 2>/dev/null
  else
    say "The push failed. Your commits are safe here."
  fi
}

# Files named like keys, in commits that no remote has. One that was removed again is still there.
unpushed_secrets() {
  git log -z --format= --name-only --no-renames --diff-filter=A "$checked_commit" --not --remotes |
    tr '\0' '\n' |
    grep -aE '(^|/)(\.env(\.[^/]*)?|\.netrc|id_(rsa|ecdsa|ed25519))$|\.(key|p12|pem)$' |
    grep -avE '[./_-](example|sample|template|dist)(\.[^/]*)?$' |
    sort -u
}

# Where `git push` would go.
push_remote() {
  git config "branch.$(branch).pushRemote" ||
    git config remote.pushDefault ||
    git config "branch.$(branch).remote" | grep -Fvx . ||
    git remote | grep -x origin ||
    git remote | head -n 1
}

# Sets `default_branch`, which a clone may not know. It fails when in doubt.
ask_default_branch() {
  remote_git ls-remote --symref -- "$1" HEAD >"$lock/output" || return 1
  default_branch=$(sed -n 's|^ref: refs/heads/\(.*\)[[:space:]]HEAD$|\1|p' "$lock/output")
  if [ ! -s "$lock/output" ]; then
    # A new remote has no default branch yet. It will be main or master, if you have one of those.
    default_branch=$(git branch --list --format='%(refname:short)' main master | head -n 1)
  fi
  [ "$default_branch" ]
}

on_default_branch() {
  local remote
  remote=$(push_remote)
  [[ $(branch) = main || $(branch) = master ]] && return
  [ "$(git symbolic-ref -q --short "refs/remotes/$remote/HEAD")" = "$remote/$(branch)" ] && return
  [ "$remote" ] && ask_default_branch "$remote" && [ "$(branch)" = "$default_branch" ]
}

# Git over the network: it asks for no password, and gets five minutes at most.
remote_git() {
  local seconds=300
  ((timeout > 0 && timeout < seconds)) && seconds=$timeout
  GIT_TERMINAL_PROMPT=0 supervise "$seconds" git "$@" </dev/null
}

# --- For ralph.sh: the agents, and the stories of a PRD ---

agent_names='claude, codex, gemini, opencode, amp, copilot, qwen, cursor'

# Sets `agent` to the command of the agent with this name.
choose_agent() {
  case $1 in
    claude)
      require claude 'npm install -g @anthropic-ai/claude-code'
      export CLAUDE_CODE_DISABLE_BACKGROUND_TASKS=1
      agent=(claude -p --dangerously-skip-permissions)
      [ -z "${RALPH_MODEL-}" ] || agent+=(--model "$RALPH_MODEL")
      ;;
    codex)
      require codex 'npm install -g @openai/codex'
      agent=(codex exec --dangerously-bypass-approvals-and-sandbox)
      [ -z "${RALPH_MODEL-}" ] || agent+=(-m "$RALPH_MODEL")
      agent+=(-)
      ;;
    gemini)
      require gemini 'npm install -g @google/gemini-cli'
      export GEMINI_CLI_TRUST_WORKSPACE=true
      agent=(gemini --approval-mode yolo -p Begin.)
      [ -z "${RALPH_MODEL-}" ] || agent+=(-m "$RALPH_MODEL")
      ;;
    opencode)
      require opencode 'npm install -g opencode-ai'
      agent=(opencode run --auto)
      [ -z "${RALPH_MODEL-}" ] || agent+=(-m "$RALPH_MODEL")
      ;;
    amp)
      require amp 'npm install -g @ampcode/cli'
      agent=(amp -x)
      [ -z "${RALPH_MODEL-}" ] || agent+=(--mode "$RALPH_MODEL")
      ;;
    copilot)
      require copilot 'npm install -g @github/copilot'
      agent=(copilot --allow-all --no-ask-user)
      [ -z "${RALPH_MODEL-}" ] || agent+=(--model "$RALPH_MODEL")
      ;;
    qwen)
      require qwen 'npm install -g @qwen-code/qwen-code'
      agent=(qwen --yolo)
      [ -z "${RALPH_MODEL-}" ] || agent+=(-m "$RALPH_MODEL")
      ;;
    cursor)
      require agent 'curl -fsS https://cursor.com/install | bash'
      agent=(agent -p --force --trust)
      [ -z "${RALPH_MODEL-}" ] || agent+=(--model "$RALPH_MODEL")
      prompt_is_argument=1
      ;;
    *) return 1 ;;
  esac
}

last_prd=.ralph/runs/last-prd.json

# Runs jq on the PRD's list of stories.
query_stories() {
  jq -r --argjson known "${known_stories:-[]}" '
    def name: .id // .title // .description | tostring;
    def is_open: .passes != true;
    def rank: {critical: 0, high: 1, medium: 2, low: 3}[.] // (ltrimstr("p") | tonumber? // 1e9);
    def waits_for: [.dependsOn // .dependencies // []] | flatten | map(tostring);
    .userStories // .user_stories // .stories // .tasks // .features | '"$1" "$prd" 2>/dev/null
}

# A story that has vanished since the start is still open, and so is a PRD that does not parse.
# shellcheck disable=SC2016  # the variable is jq's
open_stories() {
  query_stories 'map(select(is_open) | name) + ($known - map(name)) | join(", ")' | grep '' ||
    say "all, because $prd is not valid"
}

# The open story with the lowest priority number that waits for no other.
# shellcheck disable=SC2016
next_story() {
  query_stories 'map(select(is_open)) | map(name) as $open
    | map(select(.blocked != true and waits_for - $open == waits_for))
    | min_by(.priority | tostring | ascii_downcase | rank) // empty
    | "\(.id // "") \(.title // .description // "")"'
}

# Fails if the PRD does not parse, or has lost a story since the start.
# shellcheck disable=SC2016
prd_is_whole() { [ "$(query_stories '$known - map(name) | length')" = 0 ]; }

read_stories() {
  known_stories=$(query_stories 'map(name) | select(length > 0) | tojson')
  [ "$known_stories" ] || stop 2 "This script needs stories under \"userStories\" in $prd." \
    "ralph doctor finds faults in the file, and ralph run reads more shapes."
}

# Goes to the PRD's branch, and archives the previous PRD if that was for another.
open_prd() {
  local wanted previous
  prd=$1
  read_stories
  wanted=$(jq -r '.branchName // empty' "$prd")
  if [[ $wanted && $wanted != "$(branch)" ]]; then
    switch_to_prd_branch "$wanted"
    read_stories
  fi
  previous=$(jq -r '.branchName // empty' "$last_prd" 2>/dev/null)
  if [[ $previous && $wanted && $previous != "$wanted" ]]; then
    archive_last_prd "${previous#ralph/}"
  fi
  remember_prd
}

switch_to_prd_branch() {
  local existing
  existing=$(git rev-parse -q --verify "refs/heads/$1" ||
    git rev-parse -q --verify "refs/remotes/$(push_remote)/$1")
  if [ "$existing" ] && has_another_prd "$existing"; then
    stop 2 "$prd names the branch $1, which has a different PRD." \
      "  Here: $(describe_prd <"$prd")" \
      "  On $1: $(git show "$existing:./$prd" | describe_prd)" \
      "Give the new PRD a branchName of its own, or switch to $1 to go on with that one."
  fi
  git switch -q -- "$1" 2>/dev/null || git switch -q -c "$1" ||
    stop 2 "Cannot switch to $1. Check branchName, and commit your changes first."
}

# A branch may carry on with the PRD that it began from. Any other would replace the one here.
has_another_prd() {
  local here there at_start
  here=$(git hash-object -- "$prd")
  there=$(git rev-parse -q --verify "$1:./$prd") || return 1
  at_start=$(git rev-parse -q --verify "$(git merge-base HEAD "$1"):./$prd")
  [[ $here != "$there" && $here != "$at_start" ]]
}

describe_prd() {
  jq -r '[.project, .description, (.. | .title?)] | map(strings) | .[:5] | join("; ")'
}

remember_prd() { mkdir -p .ralph/runs && cp "$prd" "$last_prd" 2>/dev/null; }

archive_last_prd() {
  local home=${prd%prd.json} name folder number=1
  name=$(date +%Y-%m-%d)-$(printf %s "$1" | LC_ALL=C tr -c 'A-Za-z0-9._\200-\377' -)
  folder=${home}archive/$name
  while [ -e "$folder" ]; do
    number=$((number + 1))
    folder=${home}archive/$name-$number
  done
  touch "${home}progress.txt"
  if ! { mkdir -p "$folder" && cp "${home}progress.txt" "$folder"; }; then
    stop 2 "Cannot archive the previous progress in $folder."
  fi
  cp "$last_prd" "$folder/prd.json" || stop 2 "Cannot archive the previous PRD in $folder."

  # The Codebase Patterns describe the code, not the feature, so they carry over.
  awk '
    /^ *(```|~~~)/ { fenced = !fenced }
    !fenced && keep && /^(##? |---)/ { exit }
    !fenced && tolower($0) ~ /^#.*codebase patterns/ { keep = 1 }
    keep { print }
    END { if (!keep) print "## Codebase Patterns" }' "$folder/progress.txt" >"${home}progress.txt"
  say "Archived the previous PRD in $folder"
}
