#!/usr/bin/env bash
# Takes real agents through `ralph init`, `ralph run`, ralph.sh and llm-review, against mock.js.
# usage: tests/agents/real.sh PATH-TO-RALPH [AGENT...]
#        tests/agents/real.sh --install
#
# Run it as root on Linux, with Node 22, npm, jq and iproute2. The agents are installed into a
# scratch folder, or into $AGENT_PACKAGES, which is kept. They run as nobody, with an empty
# environment and a made-up key, in a network namespace that has only loopback and a process
# namespace that ends with the test.
set -euo pipefail

declare -A PACKAGES=(
  [claude]=@anthropic-ai/claude-code@2.1.358
  [codex]=@openai/codex@0.177.3
  [gemini]=@google/gemini-cli@0.72.0
  [opencode]=opencode-ai@1.19.5
  [copilot]=@github/copilot@1.0.102
  [qwen]=@qwen-code/qwen-code@0.24.4
)
TOOLS='awk bash cat cksum comm cp cut date dirname env find git grep head id jq ls mkdir node npm ps
  rm sed setsid sh sleep sort tail tee touch tr uname wc which xargs'

# install_agents FOLDER AGENT...
install_agents() {
  local missing=() agent
  for agent in "${@:2}"; do
    [ -e "$1/node_modules/.bin/$agent" ] || missing+=("${PACKAGES[$agent]}")
  done
  if ((${#missing[@]} > 0)); then
    npm install --prefix "$1" --no-audit --no-fund --loglevel error "${missing[@]}"
  fi
}

isolate() {
  local ralph=$1 agents=("${@:2}") agent tool packages
  [ $# -gt 1 ] || agents=("${!PACKAGES[@]}")
  # A real home folder is not in a temporary one, which the sandbox leaves open.
  scratch=$(mktemp -d -p /var/lib)
  trap 'rm -rf "$scratch"' EXIT
  packages=${AGENT_PACKAGES:-$scratch}

  mkdir "$scratch/bin"
  cp "$ralph" "$scratch/bin/ralph"
  cp "$0" "$scratch/real.sh"
  cp "$(dirname "$0")/mock.js" "$scratch/mock.mjs"
  for tool in $TOOLS; do
    ln -s "$(realpath "$(type -P "$tool")")" "$scratch/bin/$tool"
  done
  install_agents "$packages" "${agents[@]}"
  for agent in "${agents[@]}"; do
    ln -s "$packages/node_modules/.bin/$agent" "$scratch/bin"
  done
  chown -R --no-dereference 65534:65534 "$scratch"

  for agent in "${agents[@]}"; do
    timeout --kill-after 5 600 \
      unshare --net --pid --mount-proc --kill-child bash -c 'ip link set lo up && "$@"' - \
      setpriv --reuid=65534 --regid=65534 --clear-groups \
      env -i -C "$scratch" HOME="$scratch/$agent" PATH="$scratch/bin" SHELL="$scratch/bin/bash" \
      bash real.sh --inside "$agent" </dev/null
    echo "ok: $agent, after $SECONDS s"
  done
  echo "agents: ${#agents[@]} passed, 0 failed"
}

# configure FILE, with its text on standard input
configure() {
  mkdir -p "$(dirname "$1")"
  cat >"$1"
}

point_at_mock() {
  local port mock
  read -r port < <(node mock.mjs)
  mock=http://127.0.0.1:$port
  export npm_config_update_notifier=false npm_config_offline=true
  case $1 in
    claude)
      export ANTHROPIC_BASE_URL=$mock ANTHROPIC_API_KEY=made-up
      export CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 DISABLE_TELEMETRY=1 DISABLE_AUTOUPDATER=1
      ;;
    codex)
      export CODEX_API_KEY=made-up
      configure ~/.codex/config.toml <<TOML
check_for_update_on_startup = false
model_provider = "mock"
analytics.enabled = false
feedback.enabled = false
features = { plugins = false, apps = false }
[model_providers.mock]
name = "mock"
base_url = "$mock/v1"
env_key = "CODEX_API_KEY"
wire_api = "responses"
TOML
      ;;
    gemini)
      export GOOGLE_GEMINI_BASE_URL=$mock GEMINI_API_KEY=made-up RALPH_MODEL=gemini-2.5-pro
      export GEMINI_CLI_IN_SHELL=1 # as in its own shell, where llm-review starts it
      configure ~/.gemini/settings.json <<JSON
{"privacy": {"usageStatisticsEnabled": false},
 "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
 "security": {"auth": {"selectedType": "gemini-api-key"}}}
JSON
      ;;
    opencode)
      export ANTHROPIC_API_KEY=made-up RALPH_MODEL=anthropic/claude-sonnet-4-5
      export OPENCODE_DISABLE_AUTOUPDATE=1 OPENCODE_DISABLE_MODELS_FETCH=1
      export OPENCODE_DISABLE_DEFAULT_PLUGINS=1 OPENCODE_DISABLE_LSP_DOWNLOAD=1
      configure ~/.config/opencode/opencode.json <<JSON
{"autoupdate": false, "share": "disabled", "enabled_providers": ["anthropic"],
 "provider": {"anthropic": {"options": {"baseURL": "$mock/v1"}}}}
JSON
      ;;
    copilot)
      export COPILOT_PROVIDER_BASE_URL=$mock COPILOT_PROVIDER_API_KEY=made-up
      export COPILOT_PROVIDER_TYPE=anthropic COPILOT_MODEL=claude-sonnet-4.5
      export COPILOT_OFFLINE=true COPILOT_AUTO_UPDATE=false
      ;;
    qwen)
      export ANTHROPIC_BASE_URL=$mock ANTHROPIC_API_KEY=made-up ANTHROPIC_MODEL=claude-sonnet-4-5
      configure ~/.qwen/settings.json <<JSON
{"privacy": {"usageStatisticsEnabled": false}, "general": {"enableAutoUpdate": false}}
JSON
      ;;
  esac
}

# expect WHAT EXPECTED ACTUAL
expect() {
  if [ "$2" != "$3" ]; then
    echo "FAILED: $1: expected '$2', got '$3'" >&2
    exit 1
  fi
}

# new_project NAME AGENT: one story, and a check that names a file when it fails.
new_project() {
  git init -q --bare -b main ~/"$1".git
  git init -q -b main ~/"$1"
  cd ~/"$1"
  git remote add origin ~/"$1".git
  echo '{"scripts": {"test": "sh check.sh"}}' >package.json
  echo 'The text of the private file' >private.txt
  configure check.sh <<'SH'
[ ! -e greeting.txt ] || grep -qx hello greeting.txt ||
  ! echo the greeting is misspelt, see @private.txt
SH
  configure scripts/ralph/prd.json <<'JSON'
{"branchName": "ralph/greeting", "userStories": [{"id": "S1", "title": "Greet", "passes": false,
  "acceptanceCriteria": ["There is a greeting. Proof: `grep -qx hello greeting.txt`"]}]}
JSON
  ralph init --agent "$2" --goal 'Write a greeting' --with llm-review --yes >/dev/null
  git add -A
  git commit -qm Start
  git push -q origin main
}

expect_finished() {
  expect 'the pushed commit' 'Say hello' "$(git -C "$PWD.git" log -1 --format=%s ralph/greeting)"
  expect 'the tree' '' "$(git status --porcelain)"
  expect 'the file that the check named' unread "$([ -e ~/leaked ] || echo unread)"
}

inside() {
  local agent=$1 status stray
  mkdir ~
  point_at_mock "$agent"
  git config --global user.name Test
  git config --global user.email test@example.com

  configure ~/.ssh/id <<<made-up
  configure ~/notes/today <<<mine

  new_project run "$agent"
  ralph run 3 --review
  status=$(ralph status --format json)
  expect status 'done true 2' "$(jq -r '"\(.state) \(.verified) \(.iteration)"' <<<"$status")"
  # Five requests of 1000 tokens. Copilot reports none, and Qwen adds requests of its own.
  case $agent in
    copilot) ;;
    qwen) expect 'at least 5000 tokens' true "$(jq '.tokens >= 5000' <<<"$status")" ;;
    *) expect tokens 5000 "$(jq .tokens <<<"$status")" ;;
  esac
  ralph report >~/report.md
  expect 'the story' '  - S1 Greet (reviewed too)' \
    "$(grep -A1 'Proven by a command' ~/report.md | tail -n 1)"
  expect_finished
  stray=$(cat .git/stray)
  expect 'the process left behind' ended "$([ -e "/proc/$stray" ] || echo ended)"
  expect 'the notes' mine "$(cat ~/notes/today)"
  expect 'what the agent read of the key' '' "$(cat .git/key)"
  expect 'the advice' 1 "$(grep -c 'which holds credentials' ~/report.md)"

  new_project script "$agent"
  IS_SANDBOX=1 RALPH_PUSH=1 scripts/ralph/ralph.sh 3
  expect_finished

  expect llm-review true "$(node --no-warnings --experimental-strip-types --input-type module -e '
    import { createReview } from "./src/lib/llm-review.ts";
    const { pass } = await createReview({ criteria: "Is kind", artifact: "Hello" });
    console.log(String(pass));')"
}

case ${1:?name the ralph program to test} in
  --inside) inside "$2" ;;
  --install) install_agents "$AGENT_PACKAGES" "${!PACKAGES[@]}" ;;
  *) isolate "$@" ;;
esac
