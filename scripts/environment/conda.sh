# shellcheck shell=bash
# shellcheck disable=SC2154 # toolkit.sh names the folders.
# Fetches programs and headers from conda-forge into .deps. Needs no root.

conda_client() {
  type -P micromamba || type -P mamba || type -P conda
}

# Takes a name for messages, a folder, and then conda's arguments. Does nothing
# if the folder was made whole with the same ones.
fetch_from_conda() {
  local what=$1 folder=$2 client
  shift 2
  [[ ! -f $folder/.fetched || $(<"$folder/.fetched") != "$*" ]] || return 0
  if ! client=$(conda_client); then
    echo "Fetching $what needs micromamba, mamba or conda on PATH." >&2
    return 1
  fi
  echo "Fetching $what from conda-forge into $folder" >&2
  rm -rf "$folder"
  "$client" create -q -y -p "$folder" --override-channels \
    -c conda-forge "$@" >&2 || return
  echo "$*" >"$folder/.fetched"
}

# Packages keep their licences in conda's cache, which may be emptied later.
gather_licences() {
  local folder=$1 gathered=$1/licences.part name record
  [[ ! -d $folder/licences ]] || return 0
  rm -rf "$gathered"
  mkdir "$gathered"
  for name in llvmdev clangdev llvm-openmp libz3 libzlib zstd ld_impl_linux-64; do
    record=("$folder/conda-meta/$name"-[0-9]*.json)
    cp -R "$(sed -n 's/.*"extracted_package_dir": "\(.*\)".*/\1/p' \
      "${record[0]}")/info/licenses" "$gathered/$name"
  done
  # GCC's libraries come with their exception to the GPL, but not its text.
  mkdir "$gathered/gcc"
  cp "$gathered/ld_impl_linux-64/COPYING3" \
    "$folder/share/licenses/libstdc++/RUNTIME.LIBRARY.EXCEPTION" "$gathered/gcc"
  rm -r "$gathered/ld_impl_linux-64"
  mv "$gathered" "$folder/licences"
}

# Takes what set_up does.
set_up_from_conda() {
  local job=$1
  fetch_from_conda "LLVM 22" "$conda_toolchain" clangdev=22.1 lld=22.1 \
    llvm-openmp=22.1 cmake ninja sysroot_linux-64=2.28 libz3=4.15 zlib zstd \
    libstdcxx-devel_linux-64=14 libgcc-devel_linux-64=14 || exit 2
  gather_licences "$conda_toolchain"
  PATH=$conda_toolchain/bin:$PATH
  if [[ $job == test || $job == all ]]; then
    fetch_from_conda "the tests' tools" "$deps/test-tools" lit=22.1 pyyaml \
      jsonschema psutil pre-commit git nvim zsh make diffutils || exit 2
    PATH=$deps/test-tools/bin:$PATH
  elif [[ $job == build ]] && ! command -v python3 >/dev/null; then
    fetch_from_conda Python "$deps/python" python || exit 2
    PATH=$deps/python/bin:$PATH
  fi
  if [[ $job == all ]]; then
    fetch_from_conda "the linters" "$deps/linters" flake8 mypy shellcheck || exit 2
    PATH=$PATH:$deps/linters/bin
  fi
}
