# A tag such as v0.1.0 builds the packages, tries each wheel on its own platform, and attaches them
# all to a draft release. Nothing is sent to a package index.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  wheel:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      PYTHONUTF8: "1"
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Build and install the wheel
        run: |
          pip wheel --wheel-dir dist .
          pip install dist/*.whl
      - name: Compare the version with the tag
        if: github.ref_type == 'tag'
        run: test "$(pickleproof --version)" = "pickleproof ${GITHUB_REF_NAME#v}"
      - name: Confirm the manylinux tag
        if: runner.os == 'Linux'
        run: |
          pip install auditwheel
          auditwheel show dist/*.whl | tr '\n' ' ' | grep -E 'platform +tag: +"manylinux_2_(5|12|17)_'
      - name: Run the cases through the installed program
        run: |
          program=$(python -c 'import shutil; print(shutil.which("pickleproof"))')
          python tests/judge/score.py cases tests/cases --binary "$program"
      - name: Check and fix a file that is named the way Windows names it
        if: runner.os == 'Windows'
        run: |
          pickleproof check --output-format concise --exit-zero 'EXAMPLES\faulty\train.py' |
            grep '^examples/faulty/speech/factory.py:.*stored-module'
          pickleproof check --fix --unsafe-fixes --exit-zero 'examples\faulty'
          git status --porcelain examples | grep '^ M'
      - uses: actions/upload-artifact@v7
        with:
          name: wheel-${{ matrix.os }}
          path: dist/*.whl

  source:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: pipx run build --sdist
      - uses: actions/upload-artifact@v7
        with:
          name: source
          path: dist/*.tar.gz

  draft:
    if: github.ref_type == 'tag'
    needs: [wheel, source]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes dist/*
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
