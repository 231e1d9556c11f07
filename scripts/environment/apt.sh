# shellcheck shell=bash
# Installs LLVM 22 and the rest from Debian's packages.

# Lists the packages that are not installed. Takes what set_up does.
missing_packages() {
  local job=$1 installed package
  local packages=(
    cmake ninja-build g++ clang-22 lld-22 libclang-22-dev llvm-22-dev
    libomp-22-dev libz3-dev libzstd-dev zlib1g-dev
  )
  [[ $job == run ]] || packages+=(python3 dpkg-dev file)
  [[ $job == run || $job == build ]] || packages+=(
    git clang-format-22 clang-tidy-22 clang-tools-22 clangd-22 llvm-22-tools
    libclang-rt-22-dev pre-commit neovim zsh man-db
    python3-yaml python3-jsonschema python3-psutil
  )
  [[ $job != all ]] || packages+=(flake8 mypy shellcheck)
  installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n')
  for package in "${packages[@]}"; do
    [[ $'\n'$installed$'\n' == *$'\n'"installed $package"$'\n'* ]] ||
      echo "$package"
  done
}

# Whether apt can supply all that is needed without asking for a password.
apt_suffices() {
  command -v apt-get >/dev/null || return 1
  [[ -n $(missing_packages "$1") ]] || return 0
  ((EUID == 0)) || sudo -n true 2>/dev/null || return 1
  grep -qsx VERSION_CODENAME=bookworm /etc/os-release ||
    apt-cache show clang-22 &>/dev/null
}

# Debian 12 has LLVM 22 in its security suite, which a minimal system lacks.
add_security_suite() {
  local mirror list=/etc/apt/sources.list.d/debian-security.list
  # shellcheck disable=SC2016 # apt expands this.
  mirror=$(apt-get indextargets --format '$(REPO_URI)' \
    'Origin: Debian' 'Codename: bookworm' | sed -n 1p)
  [[ -n $mirror ]] || return 0
  echo "Adding bookworm-security in $list" >&2
  echo "deb ${mirror%/}-security bookworm-security main" |
    "$@" tee "$list" >/dev/null
  "$@" apt-get update -qq >&2 || true
}

# Fails if apt has no LLVM 22, or if this user may not install it.
install_from_apt() {
  local missing sudo=()
  mapfile -t missing < <(missing_packages "$1")
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    command -v sudo >/dev/null && sudo -v || return 1
    sudo=(sudo)
  fi
  # An unrelated package source that is down must not stop the set-up.
  "${sudo[@]}" apt-get update -qq >&2 || true
  apt-cache show clang-22 &>/dev/null || add_security_suite "${sudo[@]}"
  apt-cache show clang-22 &>/dev/null || return 1
  echo "Installing ${missing[*]}" >&2
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -y --no-install-recommends "${missing[@]}" >&2 ||
    stop "Could not install: ${missing[*]}"
}
