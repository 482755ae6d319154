# shellcheck shell=bash
# What scripts/build, scripts/run, scripts/test and .ci/run share. Messages go to standard error,
# so that standard output is the program's alone.

root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")

say() {
  echo "slabflow: $*" >&2
}

# Prints the packages of the named groups in scripts/packages.txt that dpkg lacks.
missing_packages() {
  dpkg-query --show --showformat '${db:Status-Status} ${Package}\n' |
    awk -v groups=" $* " '
      NR == FNR { if ($1 == "installed") have[$2]; next }
      index(groups, " " $1 " ") {
        split($2, choices, "|")
        for (n in choices) if (choices[n] in have) next
        print choices[1]
      }' - "$root/scripts/packages.txt" | sort -u
}

# Installs these packages or their newest versions, unless that would remove another.
apt_install() {
  local sudo=()
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      say "packages are needed and there is no sudo. As root, run: apt-get install $*"
      exit 1
    fi
    sudo=(sudo)
  fi
  say "installing with ${sudo[*]:+sudo }apt-get: $*"
  # One unreachable third-party source fails the update, but need not fail the install.
  "${sudo[@]}" apt-get update -qq >&2 || true
  if ! "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -q --no-install-recommends --no-remove "$@" >&2; then
    say "apt-get failed. It may not remove a package for us; to decide on that yourself, run:" \
      "${sudo[*]:+sudo }apt-get install $*"
    exit 1
  fi
}

# Installs the named groups on Debian. Elsewhere the libraries may come from anywhere, so it only
# names what seems to be missing and leaves the last word to CMake.
install_packages() {
  local missing
  command -v dpkg-query >/dev/null || return 0
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]})) || return 0

  if ! grep -qx 'ID=debian' /etc/os-release; then
    say "this system is not Debian, so nothing is installed for you. Missing: ${missing[*]}"
    return 0
  fi
  apt_install "${missing[@]}"
}

# require_version LEAST FOUND NAME ADVICE
require_version() {
  printf '%s\n' "$1" "$2" | sort --check=quiet --version-sort && return 0
  say "$3 $1 or newer is needed, but ${2:+the one here is }${2:-there is none}. $4." \
    "docs/install.md says where to get it."
  exit 1
}

# These two are newer than Debian's, so the user provides them.
require_toolchain() {
  local version compiler
  version=$(cmake --version 2>/dev/null | sed -n 's/^cmake version //p') || true
  require_version 4.4 "$version" CMake "Put it first on the PATH"
  # A build folder remembers its compiler, and another compiler than GCC is left to CMake.
  read -ra compiler <<<"${CXX:-c++}"
  [[ -f $root/build/$1/build.ninja || $("${compiler[@]}" --version 2>&1) == *clang* ]] && return 0
  version=$("${compiler[@]}" -dumpfullversion 2>/dev/null) || true
  require_version 16 "$version" GCC "Put it first on the PATH as c++, or name it in CXX"
}

# Prints cuda where there is a GPU and a toolkit for it, or else cpu.
choose_back_end() {
  local nvcc=${CUDACXX:-$(command -v nvcc || echo /usr/local/cuda/bin/nvcc)}
  if [[ -n ${SLABFLOW_BACK_END:-} ]]; then
    echo "$SLABFLOW_BACK_END"
  elif [[ $(nvidia-smi --list-gpus 2>/dev/null) != GPU* ]]; then
    echo cpu
  elif [[ $("$nvcc" --version 2>/dev/null) =~ release\ ([0-9]+)\.([0-9]+) ]] &&
    ((BASH_REMATCH[1] * 100 + BASH_REMATCH[2] >= 1205)); then
    echo cuda
  else
    say "there is a GPU but no CUDA Toolkit 12.5 or newer, so this build is for the CPU"
    echo cpu
  fi
}

# prepare BACK_END GROUP...: checks the tools, then installs what the build and these groups need.
prepare() {
  local back_end=$1
  shift
  if [[ $back_end != cpu && $back_end != cuda ]]; then
    say "the back end is cpu or cuda, not '$back_end'"
    exit 2
  fi
  require_toolchain "$back_end"
  [[ $back_end == cpu || -n ${CUDAHOSTCXX:-} ]] || set -- cuda "$@"
  install_packages build "$@"
  if ! command -v ninja >/dev/null; then
    say "Ninja is missing. docs/install.md lists all that slabflow needs."
    exit 1
  fi
}

# build BACK_END TARGET...
build() {
  local back_end=$1 folder=$root/build/$1
  shift
  mkdir -p "$folder"
  (
    # Runs that start together must not build in one folder at once.
    flock 9
    [[ -f $folder/build.ninja ]] || cmake -S "$root" --preset "$back_end"
    cmake --build "$folder" --target "$@"
  ) 9>"$folder/.lock" >&2
}
