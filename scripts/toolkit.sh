# shellcheck shell=bash
# Chooses a toolchain, sets it up and builds, for the scripts that source this.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
deps=$root/.deps
conda_toolchain=$deps/toolchain
conda_toolkit=$deps/cuda-12.4

stop() {
  printf '%s\n' "$@" >&2
  exit 2
}

# shellcheck source=scripts/environment/apt.sh
source "$root/scripts/environment/apt.sh"
# shellcheck source=scripts/environment/conda.sh
source "$root/scripts/environment/conda.sh"
# shellcheck source=scripts/environment/cuda.sh
source "$root/scripts/environment/cuda.sh"

# CUDA_TIDY_BUILD=checked picks a build with assertions and no optimisation,
# which compiles much sooner. It has a folder of its own, so that what users
# run and install stays optimised. So has the build that the packages hold.
choose_build() {
  case $1 in
    release) build=$root/build build_type=Release ;;
    checked) build=$root/build/checked build_type=Checked ;;
    portable) build=$root/build/portable build_type=Release CUDA_TIDY_TOOLCHAIN=conda ;;
    *) stop "CUDA_TIDY_BUILD must be release, checked or portable" ;;
  esac
}
choose_build "${CUDA_TIDY_BUILD:-release}"

is_built_with_conda() {
  grep -qsF "=$conda_toolchain/lib/cmake/llvm" "$1/CMakeCache.txt"
}

default_toolchain() {
  if is_built_with_conda "$build" || { ! apt_suffices "$1" && conda_client >/dev/null; }; then
    echo conda
  else
    echo system
  fi
}

set_up_from_system() {
  if command -v apt-get >/dev/null; then
    install_from_apt "$1"
  else
    command -v llvm-config-22 >/dev/null
  fi || stop \
    "Building cuda-tidy needs LLVM 22, which comes from conda-forge or, on Debian 12, from apt." \
    "Install micromamba, mamba or conda, which needs no root, or run this as root on Debian 12."
  PATH=$(llvm-config-22 --bindir):$PATH
}

# Installs what one job needs, and puts its programs on PATH. Each of `run`,
# `build`, `test` and `all` needs more than the one before.
set_up_toolchain() {
  export CUDA_TIDY_TOOLCHAIN=${CUDA_TIDY_TOOLCHAIN:-$(default_toolchain "$1")}
  case $CUDA_TIDY_TOOLCHAIN in
    system) set_up_from_system "$1" ;;
    conda) set_up_from_conda "$1" ;;
    *) stop "CUDA_TIDY_TOOLCHAIN must be system or conda" ;;
  esac
}

# The same, and a CUDA toolkit if there is none.
set_up() {
  set_up_toolchain "$1"
  has_own_toolkit && return
  fetch_conda_toolkit || stop \
    "No CUDA toolkit was found. Do one of these, then run this again:" \
    "  - install micromamba, so that this script can fetch one;" \
    "  - install NVIDIA's CUDA Toolkit 12 or 13 (no GPU or driver is needed);" \
    "  - set CUDA_PATH to the folder of a toolkit that you have."
  # The programs look for one in the folder above their own.
  mkdir -p "$build"
  ln -sfn "$conda_toolkit/targets" "$build/targets"
}

# Takes a build folder, and then options for CMake.
configure() {
  local options=(-DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22)
  if [[ $CUDA_TIDY_TOOLCHAIN == conda ]]; then
    local sysroot=$conda_toolchain/x86_64-conda-linux-gnu/sysroot
    # conda's own configuration would write its folder into every program.
    options+=(-DCMAKE_{C,CXX}_FLAGS=--no-default-config
      -DCMAKE_SYSROOT_{COMPILE,LINK}"=$sysroot" "-DCMAKE_PREFIX_PATH=$conda_toolchain")
  fi
  cmake -S "$root" -G Ninja --log-level=WARNING "${options[@]}" -B "$@"
}

# Arguments go to ninja.
build_targets() {
  local built_with=system
  ! is_built_with_conda "$build" || built_with=conda
  [[ -f $build/build.ninja && $built_with == "$CUDA_TIDY_TOOLCHAIN" ]] ||
    configure "$build" --fresh "-DCMAKE_BUILD_TYPE=$build_type"
  (cd "$build" && ninja "$@")
}
