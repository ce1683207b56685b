name: ralph-book
description: Install ralph-book and run it, with its findings as annotations

inputs:
  command:
    description: What to run, such as `check --strict`. Leave it empty to only install the programs.
    default: build --dry-run
  version:
    description: The release to install, such as v0.2.0. The default is the tag that follows `@`.
    default: ""
  working-directory:
    description: Where to run the command.
    default: .

runs:
  using: composite
  steps:
    - shell: bash
      # These two contexts are empty inside `run` itself.
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
        VERSION: ${{ inputs.version }}
      run: bash "$GITHUB_ACTION_PATH/release/install.sh"

    - if: inputs.command != ''
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        COMMAND: ${{ inputs.command }}
      run: bash "$GITHUB_ACTION_PATH/release/run.sh"
