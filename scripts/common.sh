# shellcheck shell=bash
# What scripts/build, scripts/run, scripts/test and .ci/run share. Messages go to standard error,
# so that standard output is the program's alone.

root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")

say() {
  echo "slabflow: $*" >&2
}

# Prints the packages of the named groups in scripts/packages.txt that dpkg lacks.
missing_packages() {
  local wanted
  mapfile -t wanted < <(awk -v groups=" $* " 'index(groups, " " $1 " ") { print $2 }' \
    "$root/scripts/packages.txt")
  comm -23 <(printf '%s\n' "${wanted[@]}" | sort -u) \
    <(dpkg-query --show --showformat '${db:Status-Status} ${Package}\n' "${wanted[@]}" 2>/dev/null |
      sed -n 's/^installed //p' | sort -u)
}

# Installs the named groups on Debian. Elsewhere the libraries may come from anywhere, so it only
# names what seems to be missing and leaves the last word to CMake.
install_packages() {
  local missing sudo=()
  command -v dpkg-query >/dev/null || return 0
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]})) || return 0

  if ! grep -qx 'ID=debian' /etc/os-release; then
    say "this system is not Debian, so nothing is installed for you. Missing: ${missing[*]}"
    return 0
  fi
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      say "packages are missing and there is no sudo. As root, run: apt-get install ${missing[*]}"
      exit 1
    fi
    sudo=(sudo)
  fi
  say "installing with ${sudo[*]:+sudo }apt-get: ${missing[*]}"
  # One unreachable third-party source fails the update, but need not fail the install.
  "${sudo[@]}" apt-get update -qq >&2 || true
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -q --no-install-recommends "${missing[@]}" >&2
}

require_tools() {
  local tool missing=()
  for tool in "$@"; do
    command -v "$tool" >/dev/null || missing+=("$tool")
  done
  ((${#missing[@]})) || return 0
  say "these programs are missing: ${missing[*]}. docs/install.md lists all that slabflow needs."
  exit 1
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

# build BACK_END TARGET...
build() {
  local back_end=$1 folder=$root/build/$1
  shift
  if [[ $back_end != cpu && $back_end != cuda ]]; then
    say "the back end is cpu or cuda, not '$back_end'"
    exit 2
  fi
  [[ $back_end == cpu || -n ${CUDAHOSTCXX:-} ]] || install_packages cuda
  require_tools cmake ninja "${CXX:-c++}"
  mkdir -p "$folder"
  (
    # Runs that start together must not build in one folder at once.
    flock 9
    [[ -f $folder/build.ninja ]] || cmake -S "$root" --preset "$back_end"
    cmake --build "$folder" --target "$@"
  ) 9>"$folder/.lock" >&2
}
