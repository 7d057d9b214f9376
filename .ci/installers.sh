# Ways to install a program that the tests run. Whoever sources this sets `checkout`, and `folder` to install into.

# install_once NAME INSTALLER PACKAGE... does nothing if the folder NAME already has exactly these packages.
install_once() {
  local place=$folder/$1 installer=$2
  shift 2
  if [ "$(cat "$place/.installed" 2>/dev/null)" = "$*" ]; then
    return
  fi
  rm -rf "$place"
  "$installer" "$place" "$@"
  echo "$*" >"$place/.installed"
}

from_conda() {
  if ! command -v micromamba >/dev/null; then
    echo "Install micromamba, which brings $2 from conda-forge." >&2
    exit 1
  fi
  micromamba create --yes --quiet --override-channels --channel conda-forge --prefix "$@"
}

from_pip() {
  python3 -m venv "$1"
  "$1/bin/pip" install --quiet --constraint "$checkout/constraints.txt" "${@:2}"
}

from_npm() {
  mkdir -p "$1"
  npm install --ignore-scripts --no-package-lock --no-audit --no-fund --save-exact --loglevel error --prefix "$@"
}

from_apt() {
  if dpkg-query --status "$@" >/dev/null 2>&1; then
    return
  fi
  local as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@" >/dev/null
}
