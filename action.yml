name: dsh-kit
description: Verify DeepSeek Harness, or test a plugin in it, against a scripted model and with no API key.

inputs:
  command:
    description: The dsh-kit command, such as verify, test, check or report.
    default: verify
  args:
    description: Its arguments, one to a line, such as --baseline=dsh-baseline.yaml. No shell reads them.
    default: ''
  dsh:
    description: >-
      The DSH to run, as a version, dist-tag or path. For verify, test and check it can be a list, one to a line or
      with commas between. By default, what the project's files name, else its own DSH, else a locked one.
    default: ''
  working-directory:
    description: The folder to run in.
    default: .
  node-version:
    description: The Node to set up. It stays on PATH for the job's later steps.
    default: '24'

outputs:
  exit-code:
    description: 0 if all held, 1 if a check failed, 2 for bad usage, 3 if the environment could not do it.
    value: ${{ steps.run.outputs.exit-code }}

# Inputs reach each script through its environment, so none is ever read as shell code.
runs:
  using: composite
  steps:
    - uses: actions/setup-node@v6
      with:
        node-version: ${{ inputs.node-version }}
        package-manager-cache: false

    - name: Install dsh-kit's dependencies
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        npm ci --omit=dev --ignore-scripts --no-audit --no-fund

    - name: Name the cache
      id: cache
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        KIT_COMMAND: ${{ inputs.command }}
        KIT_ARGS: ${{ inputs.args }}
        KIT_DSH: ${{ inputs.dsh }}
      run: |
        args=()
        # shellcheck source=/dev/null
        . "$GITHUB_ACTION_PATH/scripts/action-arguments.sh"
        digest=$(node "$GITHUB_ACTION_PATH/scripts/with-node.js" node "$GITHUB_ACTION_PATH/scripts/action-cache-key.ts" "${args[@]}")
        {
          echo "key=dsh-kit-$RUNNER_OS-$RUNNER_ARCH-$digest"
          echo "path=${DSH_KIT_CACHE:-$RUNNER_TEMP/dsh-kit-cache}"
        } >> "$GITHUB_OUTPUT"

    - id: restore
      if: inputs.command != 'report'
      uses: actions/cache/restore@v4
      with:
        key: ${{ steps.cache.outputs.key }}
        path: ${{ steps.cache.outputs.path }}

    - name: Run dsh-kit
      id: run
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        DSH_KIT_CACHE: ${{ steps.cache.outputs.path }}
        KIT_COMMAND: ${{ inputs.command }}
        KIT_ARGS: ${{ inputs.args }}
        KIT_DSH: ${{ inputs.dsh }}
      run: |
        args=()
        # shellcheck source=/dev/null
        . "$GITHUB_ACTION_PATH/scripts/action-arguments.sh"
        export DSH_KIT_SUMMARY="${GITHUB_STEP_SUMMARY:-}"
        code=0
        node "$GITHUB_ACTION_PATH/bin/dsh-kit.js" "${args[@]}" || code=$?
        echo "exit-code=$code" >> "$GITHUB_OUTPUT"
        exit "$code"

    # A failed check still leaves a whole runtime, which the next run can use.
    - if: >-
        !cancelled() && inputs.command != 'report' && steps.restore.outputs.cache-hit != 'true' &&
        (steps.run.outputs.exit-code == '0' || steps.run.outputs.exit-code == '1')
      uses: actions/cache/save@v4
      with:
        key: ${{ steps.cache.outputs.key }}
        path: ${{ steps.cache.outputs.path }}
