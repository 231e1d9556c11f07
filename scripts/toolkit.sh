# shellcheck shell=bash
# Finds or fetches a CUDA toolkit for the other scripts, which source this file.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
conda_toolkit=$root/.deps/cuda-12.4
conda_packages=(cuda-version=12.4 cuda-cudart-dev cuda-cccl cuda-nvcc-tools
  cuda-crt libcurand-dev)

has_cuda_headers() {
  [[ -f $1/include/cuda_runtime.h ]] ||
    compgen -G "$1/targets/*/include/cuda_runtime.h" >/dev/null
}

has_own_toolkit() {
  [[ -n ${CUDA_PATH:-}${CUDA_HOME:-} ]] || command -v nvcc >/dev/null ||
    has_cuda_headers /usr/local/cuda
}

# Takes a name for messages, a folder, and then conda's arguments.
fetch_from_conda() {
  local what=$1 folder=$2 client
  shift 2
  for client in micromamba mamba conda; do
    if command -v "$client" >/dev/null; then
      echo "Fetching $what from conda-forge into $folder" >&2
      rm -rf "$folder"
      "$client" create -q -y -p "$folder" --override-channels \
        -c conda-forge "$@" >&2
      return
    fi
  done
  echo "Fetching $what needs micromamba, mamba or conda on PATH." >&2
  return 1
}

fetch_conda_toolkit() {
  has_cuda_headers "$conda_toolkit" ||
    fetch_from_conda "CUDA 12.4" "$conda_toolkit" "${conda_packages[@]}"
}

# Sets TORCH_INCLUDE for the tests, unless it is set.
select_torch() {
  local folder=$root/.deps/libtorch
  [[ -z ${TORCH_INCLUDE:-} ]] || return 0
  [[ -d $folder/include/ATen ]] ||
    fetch_from_conda libtorch "$folder" --no-deps 'libtorch=2.9.1=cpu_generic*' ||
    return
  export TORCH_INCLUDE=$folder/include
}

select_toolkit() {
  has_own_toolkit || export CUDA_PATH=$conda_toolkit
}

# CUDA_TIDY_BUILD=checked picks a build with assertions and no optimisation,
# which compiles much sooner. It has a folder of its own, so that what users
# run and install stays optimised.
# shellcheck disable=SC2034 # The scripts that source this use them.
case ${CUDA_TIDY_BUILD:-release} in
  release) build=$root/build build_type=Release ;;
  checked) build=$root/build/checked build_type=Checked ;;
  *) echo "CUDA_TIDY_BUILD must be release or checked" >&2 && exit 2 ;;
esac

# Takes a build folder, and then options for CMake.
configure() {
  cmake -S "$root" -G Ninja --log-level=WARNING \
    -DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22 -B "$@"
}
