# shellcheck shell=bash
# shellcheck disable=SC2154 # toolkit.sh names the folders.
# Finds or fetches a CUDA toolkit, and PyTorch's headers.

has_cuda_headers() {
  [[ -f $1/include/cuda_runtime.h ]] ||
    compgen -G "$1/targets/*/include/cuda_runtime.h" >/dev/null
}

has_own_toolkit() {
  [[ -n ${CUDA_PATH:-}${CUDA_HOME:-}${CUDAToolkit_ROOT:-} ]] ||
    command -v nvcc >/dev/null || has_cuda_headers /usr/local/cuda ||
    has_cuda_headers /opt/cuda
}

fetch_conda_toolkit() {
  has_cuda_headers "$conda_toolkit" ||
    fetch_from_conda "CUDA 12.4" "$conda_toolkit" cuda-version=12.4 \
      cuda-cudart-dev cuda-cccl cuda-nvcc-tools cuda-crt libcurand-dev
}

select_toolkit() {
  has_own_toolkit || export CUDA_PATH=$conda_toolkit
}

# Sets TORCH_INCLUDE for the tests, unless it is set.
select_torch() {
  local folder=$deps/libtorch
  [[ -z ${TORCH_INCLUDE:-} ]] || return 0
  [[ -d $folder/include/ATen ]] ||
    fetch_from_conda libtorch "$folder" --no-deps 'libtorch=2.9.1=cpu_generic*' ||
    return
  export TORCH_INCLUDE=$folder/include
}
