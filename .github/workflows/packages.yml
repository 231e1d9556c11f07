name: Packages

on:
  push:
    tags: ['v*']

permissions:
  contents: read

jobs:
  package:
    runs-on: ubuntu-latest
    # The .deb is built with Debian's LLVM, and the rest with conda-forge's.
    container: debian:12
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    steps:
      - run: apt-get update && apt-get install -y bzip2 ca-certificates curl git
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Check that the tag names this release
        run: grep -F "project(cuda-tidy VERSION ${GITHUB_REF_NAME#v} " CMakeLists.txt
      - run: scripts/package
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: dist/
          if-no-files-found: error
