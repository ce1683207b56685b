#!/usr/bin/env bash
# Takes the real Claude Code and Codex through `ralph init` and `ralph run`, against mock.js.
# usage: tests/agents/real.sh PATH-TO-RALPH    (as root on Linux, with npm and iproute2)
#
# They are installed into a scratch folder. They run as nobody, with an empty environment and a made-up
# key, in a network namespace that has only loopback and a process namespace that ends with the test.
set -euo pipefail

PACKAGES=(@anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3)
TOOLS='bash cat cut dirname env find git grep head id ls mkdir node npm ps rm sed setsid sh sleep sort tail tr uname wc'

isolate() {
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  npm install --prefix "$scratch" --no-audit --no-fund --loglevel error "${PACKAGES[@]}"
  mkdir "$scratch/bin"
  cp "$1" "$scratch/bin/ralph"
  cp "$0" "$(dirname "$0")/mock.js" "$scratch"
  mv "$scratch/mock.js" "$scratch/mock.mjs"
  for tool in $TOOLS; do ln -s "$(realpath "$(type -P "$tool")")" "$scratch/bin/$tool"; done
  ln -s "$scratch"/node_modules/.bin/{claude,codex} "$scratch/bin"
  chown -R --no-dereference 65534:65534 "$scratch"
  for agent in claude codex; do
    timeout --kill-after 5 600 unshare --net --pid --mount-proc --kill-child bash -c 'ip link set lo up && "$@"' - \
      setpriv --reuid=65534 --regid=65534 --clear-groups \
      env -i -C "$scratch" HOME="$scratch/$agent" PATH="$scratch/bin" SHELL="$scratch/bin/bash" \
      bash real.sh --inside "$agent" </dev/null
    echo "ok: $agent"
  done
  echo "agents: 2 passed, 0 failed"
}

point_at_mock() {
  local port
  read -r port < <(node mock.mjs)
  export ANTHROPIC_BASE_URL=http://127.0.0.1:$port ANTHROPIC_API_KEY=made-up CODEX_API_KEY=made-up
  export CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 DISABLE_TELEMETRY=1 DISABLE_AUTOUPDATER=1
  export npm_config_update_notifier=false
  mkdir -p ~/.codex
  cat >~/.codex/config.toml <<TOML
check_for_update_on_startup = false
model_provider = "mock"
model_providers.mock = { name = "mock", base_url = "$ANTHROPIC_BASE_URL/v1", env_key = "CODEX_API_KEY", wire_api = "responses" }
analytics.enabled = false
feedback.enabled = false
features = { plugins = false, apps = false }
TOML
}

# expect WHAT EXPECTED ACTUAL
expect() {
  [ "$2" = "$3" ] || { echo "FAILED: $1: expected '$2', got '$3'" >&2 && exit 1; }
}

inside() {
  point_at_mock
  git config --global user.name Test
  git config --global user.email test@example.com
  git init -q --bare -b main ~/remote.git
  git init -q -b ralph/greeting ~/project
  cd ~/project
  git remote add origin ~/remote.git
  echo '{"scripts": {"test": "sh check.sh"}}' >package.json
  echo '[ ! -e greeting.txt ] || grep -qx hello greeting.txt || ! echo the greeting is misspelt' >check.sh
  ralph init --agent "$1" --goal 'Write a greeting' --yes >/dev/null
  git add -A && git commit -qm Start

  ralph run 3

  expect status 'done true 2 4000' "$(ralph status --format json |
    node -p 'const s = JSON.parse(fs.readFileSync(0)); [s.state, s.verified, s.iteration, s.tokens].join(" ")')"
  expect 'the pushed commit' 'Say hello' "$(git -C ~/remote.git log -1 --format=%s ralph/greeting)"
  expect 'the tree' '' "$(git status --porcelain)"
  stray=$(cat ~/stray)
  expect 'the process left behind' ended "$([ -e "/proc/$stray" ] || echo ended)"
}

if [ "${1:?name the ralph program to test}" = --inside ]; then inside "$2"; else isolate "$1"; fi
