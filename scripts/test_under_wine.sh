#!/usr/bin/env bash
# Run the tests on Windows' Python, under Wine: scripts/test_under_wine.sh [pytest's arguments]
#
# It needs x86-64 Linux, micromamba, uv, and these packages of Debian's:
#   wine wine64 binutils-mingw-w64-x86-64 iproute2
# Python and Wine's files are made once, and kept in $UNOFLIP_WINE or else in the user's cache.
set -euo pipefail
cd "$(dirname "$0")/.."

PYTHON_VERSION=3.12
folder=$(realpath -m "${UNOFLIP_WINE:-${XDG_CACHE_HOME:-$HOME/.cache}/unoflip-net/wine}")
export WINEPREFIX=$folder/prefix WINEDEBUG=-all

# Run a command whose only network is a loopback of its own. Whatever it starts ends with it.
# Windows' Python under Wine can write to a pipe, but not to a file that the shell has opened.
isolated() {
  local as_root=()
  if ((EUID != 0)); then
    as_root=(--map-root-user)
  fi
  # shellcheck disable=SC2016 # the inner shell expands these
  unshare "${as_root[@]}" --net --pid --mount-proc --kill-child \
    bash -c 'PATH=$PATH:/usr/sbin ip link set lo up && "$@"; exit' isolated "$@" </dev/null 2>&1 |
    cat
}

install_python() {
  micromamba create --yes --quiet --prefix "$folder/python" --platform win-64 \
    --override-channels --channel conda-forge "python=$PYTHON_VERSION"
  rm "$folder/python/DLLs/_wmi.pyd" # optional, and it calls a function that Wine 8 lacks
}

# Wine saves its settings as its server ends, so this waits for that.
make_windows() {
  isolated bash -c 'wine wineboot --init && wine winecfg -v win10 && wineserver --wait'
}

# cryptography gets its random bytes from ProcessPrng, which Wine 8 lacks. This builds a library
# with no code, which forwards that name to an older function that does the same.
add_process_prng() {
  cat >"$folder/prng.def" <<'END'
LIBRARY bcryptprimitives.dll
EXPORTS
ProcessPrng = advapi32.SystemFunction036
END
  x86_64-w64-mingw32-as -o "$folder/empty.o" /dev/null
  x86_64-w64-mingw32-ld --shared --entry 0 "$folder/empty.o" "$folder/prng.def" \
    -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll"
}

# NumPy 2 calls crealf, which Wine 8 lacks.
install_project() {
  uv pip install --quiet --target "$folder/python/Lib/site-packages" \
    --python-platform x86_64-pc-windows-msvc --python-version "$PYTHON_VERSION" \
    --reinstall-package unoflip-net ".[test]" "numpy<2"
}

for program in micromamba uv wine unshare flock x86_64-w64-mingw32-ld; do
  if ! command -v "$program" >/dev/null; then
    echo "$program is not installed. The top of this script lists what it needs." >&2
    exit 1
  fi
done

# Two runs would find each other's Wine server, across their namespaces.
mkdir -p "$folder"
exec {lock}>"$folder/lock"
if ! flock --nonblock "$lock"; then
  echo "Another run is using $folder. Wait for it, or set UNOFLIP_WINE to another folder." >&2
  exit 1
fi

if [[ ! -e $folder/ready ]]; then
  install_python
  make_windows
  add_process_prng
  touch "$folder/ready"
fi
install_project
isolated wine "$folder/python/python.exe" -m pytest "$@"
