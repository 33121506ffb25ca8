name: pickleproof
description: Find what stops a PyTorch model from being copied, saved, loaded, sent or moved.
branding:
  icon: package
  color: green

inputs:
  paths:
    description: Files and folders to check, one on each line.
    default: .
  args:
    description: More options for `pickleproof check`, split at spaces.
    default: ""
  wheels:
    description: A folder or a web page with wheels of pickleproof, to install one and not compile.
    default: ""
  working-directory:
    description: The folder to run in.
    default: .
  upload-sarif:
    description: "Whether to upload to code scanning, which needs `security-events: write`."
    default: "true"
  category:
    description: Tells apart several uploads for one commit.
    default: pickleproof

outputs:
  sarif-file:
    description: The path of the SARIF report.
    value: ${{ steps.check.outputs.sarif-file }}
  status:
    description: 0 if nothing fails the check, and 1 if something does.
    value: ${{ steps.check.outputs.status }}

runs:
  using: composite
  steps:
    - name: Get pickleproof
      id: get
      shell: bash
      env:
        INPUT_WHEELS: ${{ inputs.wheels }}
      run: |
        if [ -z "$INPUT_WHEELS" ] && [ "$RUNNER_OS" != Windows ]; then
          make -C "$GITHUB_ACTION_PATH" -j"$(getconf _NPROCESSORS_ONLN)" build/pickleproof
          echo "program=$GITHUB_ACTION_PATH/build/pickleproof" >>"$GITHUB_OUTPUT"
          exit
        fi
        python=python3 scripts=bin wanted=("$GITHUB_ACTION_PATH")
        if [ "$RUNNER_OS" = Windows ]; then python=python scripts=Scripts; fi
        if [ -n "$INPUT_WHEELS" ]; then wanted=(--no-index --find-links "$INPUT_WHEELS" pickleproof); fi
        folder=$(mktemp -d "$RUNNER_TEMP/pickleproof.XXXXXX")
        "$python" -m venv "$folder"
        "$folder/$scripts/python" -m pip install "${wanted[@]}"
        echo "program=$folder/$scripts/pickleproof" >>"$GITHUB_OUTPUT"

    # Findings do not fail this step, or the upload would be skipped.
    - name: Check
      id: check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PROGRAM: ${{ steps.get.outputs.program }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_ARGS: ${{ inputs.args }}
      run: |
        command=("$PROGRAM" check)
        read -r -d '' -a words <<<"$INPUT_ARGS" || true
        paths=(--)
        while IFS= read -r path; do
          if [ -n "$path" ]; then paths+=("$path"); fi
        done <<<"$INPUT_PATHS"
        command+=(${words[@]+"${words[@]}"})
        report="$(mktemp -d "$RUNNER_TEMP/pickleproof.XXXXXX")/pickleproof.sarif"

        status=0
        "${command[@]}" --output-format github "${paths[@]}" || status=$?
        if [ "$status" -gt 1 ]; then exit "$status"; fi
        "${command[@]}" --output-format sarif -o "$report" "${paths[@]}" || [ $? = 1 ]
        printf 'sarif-file=%s\nstatus=%s\n' "$report" "$status" >>"$GITHUB_OUTPUT"

    - name: Upload to code scanning
      if: inputs.upload-sarif == 'true'
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.check.outputs.sarif-file }}
        category: ${{ inputs.category }}

    - name: Fail on findings
      shell: bash
      env:
        STATUS: ${{ steps.check.outputs.status }}
      run: exit "$STATUS"
