name: Test

on:
  pull_request:
  push:
    branches: [main]
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, command: cargo test --locked }
          - { runner: macos-15, command: cargo test --locked }
          # Loops do not run on Windows.
          - { runner: windows-2025, command: cargo test --locked --test book }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    env:
      RUSTUP_TOOLCHAIN: 1.95.0
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: rustup toolchain install ${{ env.RUSTUP_TOOLCHAIN }} --profile minimal
      - name: Install the GNU tools that the tests' fake agents use
        if: runner.os == 'macOS'
        run: |
          brew install bash coreutils findutils gnu-sed grep util-linux
          for name in coreutils findutils gnu-sed grep; do
            echo "$(brew --prefix "$name")/libexec/gnubin" >>"$GITHUB_PATH"
          done
          ln -s "$(brew --prefix util-linux)/bin/setsid" "$(brew --prefix)/bin/setsid"
      - run: ${{ matrix.command }}
