# scripts/package sets both variables. The package holds the tarball's programs,
# so that every package of a release gives the same findings.
package:
  name: cuda-tidy
  version: ${{ env.get("CUDA_TIDY_VERSION") }}

source:
  path: ${{ env.get("CUDA_TIDY_FILES") }}
  use_gitignore: false

build:
  number: 0
  script: cp -R bin lib share "$PREFIX"
  # The programs find their libraries and data from their own place.
  dynamic_linking:
    binary_relocation: false
  prefix_detection:
    ignore: true

requirements:
  run:
    - __glibc >=2.28
    # Headers alone: CUDA's, Thrust's, and those of the C++ and C libraries.
    - cuda-version >=12.4,<14
    - cuda-cudart-dev_linux-64
    - cuda-crt-dev_linux-64
    - cuda-cccl_linux-64
    - libstdcxx-devel_linux-64 >=11
    - libgcc-devel_linux-64 >=11
    - sysroot_linux-64 >=2.17
    # For the harness.
    - python >=3.9

tests:
  - script:
      - cuda-tidy --version
      - cuda-tidy-harness --help

about:
  summary: Find and fix host/device mistakes in CUDA and Thrust code
  license: >-
    Apache-2.0 WITH LLVM-exception AND MIT AND Zlib AND BSD-3-Clause AND
    GPL-3.0-only WITH GCC-exception-3.1
  license_file:
    - share/doc/cuda-tidy/copyright
    - share/doc/cuda-tidy/licences/
