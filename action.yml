name: cuda-tidy
description: Finds host/device mistakes in CUDA and Thrust code. Needs no GPU.

inputs:
  package:
    description: >-
      The path or URL of cuda-tidy's tarball. By default the action takes the
      cuda-tidy on PATH, or else builds one.
    default: ''
  build-dir:
    description: The folder with compile_commands.json. By default it is searched for.
    default: ''
  paths:
    description: The files and folders to check, one to a line.
    default: .
  baseline:
    description: A file from --write-baseline. What it records is not reported.
    default: ''
  changed-since:
    description: Check only what the changes since this git revision affect.
    default: ''
  shard:
    description: K/N, to check only the Kth of N parts of the files.
    default: 1/1
  sarif-file:
    description: Also write a SARIF report to this file.
    default: ''
  options:
    description: More options for cuda-tidy, one to a line.
    default: ''

runs:
  using: composite
  steps:
    - name: Look for cuda-tidy
      id: tool
      shell: bash
      run: '"$GITHUB_ACTION_PATH/integrations/github/step" locate'
      env:
        INPUT_PACKAGE: ${{ inputs.package }}

    - name: Restore the build of cuda-tidy
      id: restored
      if: steps.tool.outputs.key != ''
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/cuda-tidy
        key: ${{ steps.tool.outputs.key }}

    - name: Install cuda-tidy
      if: steps.tool.outputs.key != ''
      shell: bash
      run: '"$GITHUB_ACTION_PATH/integrations/github/step" install'

    - name: Save the build of cuda-tidy
      if: steps.tool.outputs.key != '' && steps.restored.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/cuda-tidy
        key: ${{ steps.tool.outputs.key }}

    - name: Restore earlier results
      id: results
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/cuda-tidy-cache
        key: cuda-tidy-results-${{ github.job }}-${{ inputs.shard }}-${{ github.sha }}
        restore-keys: cuda-tidy-results-${{ github.job }}-${{ inputs.shard }}-

    # Inputs travel in variables, so that the shell never reads them as code.
    - name: Check
      shell: bash
      run: '"$GITHUB_ACTION_PATH/integrations/github/step" check'
      env:
        INPUT_BUILD_DIR: ${{ inputs.build-dir }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_CHANGED_SINCE: ${{ inputs.changed-since }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        INPUT_OPTIONS: ${{ inputs.options }}

    # actions/cache alone would save nothing from a job that has findings.
    - name: Save the results
      if: ${{ !cancelled() && steps.results.outputs.cache-hit != 'true' }}
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/cuda-tidy-cache
        key: ${{ steps.results.outputs.cache-primary-key }}
