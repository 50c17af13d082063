# Sourced by the other scripts. Installs what is missing on Debian, and says so first.

cd "$(dirname "${BASH_SOURCE[0]}")/.."
export PATH="$HOME/.cargo/bin:$PATH"
target="${CARGO_TARGET_DIR:-$PWD/target}"

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# Keeps sudo from asking again, in the middle of a long run.
stay_root() {
  [ "$(id -u)" = 0 ] && return
  sudo true
  while sleep 60 && kill -0 $$ && sudo -n true; do :; done &>/dev/null &
}

is_installed() {
  [ "$(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null)" = installed ]
}

need_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian. Make sure that you have the equivalents of: $*" >&2
    return
  fi
  local package missing=()
  for package in "$@"; do
    is_installed "$package" || missing+=("$package")
  done
  [ ${#missing[@]} = 0 ] && return
  echo "Installing with apt: ${missing[*]}" >&2
  as_root apt-get update -qq >&2
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Debian starts a server as it installs it. The tests start their own, on loopback.
need_server() {
  local package=$1 service=$2
  is_installed "$package" && return
  need_packages "$package"
  [ ! -d /run/systemd/system ] || as_root systemctl disable --now --quiet "$service"
}

need_python_tools() {
  need_packages python3-venv
  local tools="$target/python-tools"
  [ -x "$tools/bin/mypy" ] || { /usr/bin/python3 -m venv "$tools" && "$tools/bin/pip" install -q ruff==0.17.8 mypy==2.5.0; }
  ruff() { "$target/python-tools/bin/ruff" "$@"; }
  mypy() { "$target/python-tools/bin/mypy" "$@"; }
}

need_build_tools() {
  need_packages build-essential ca-certificates cmake curl libclang-dev libwebkit2gtk-4.1-dev pkg-config
  command -v npm >/dev/null || need_packages nodejs npm
  if ! command -v cargo >/dev/null; then
    echo "Installing Rust with rustup, into ~/.cargo" >&2
    curl --proto '=https' -sSf https://sh.rustup.rs | sh -s -- -y --no-modify-path >&2
  fi
}

# Belay works without it, but cannot then read scans and photographs.
need_text_recognition() {
  need_packages tesseract-ocr tesseract-ocr-chi-sim
}
