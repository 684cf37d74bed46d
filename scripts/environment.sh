# Sourced by the other scripts. `install SPEC` makes .venv, installs SPEC there, and puts it on the PATH.

root=$(cd "$(dirname "$0")/.." && pwd)

find_python() {
  for python in ${PYTHON:-} python3 python3.13 python3.12 python3.11 python; do
    if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then return; fi
  done
  echo "framasi needs Python 3.11 or later. Install it, or name it in PYTHON." >&2
  exit 1
}

install() {
  if ! "$root/.venv/bin/python" -m pip --version >/dev/null 2>&1; then
    find_python
    "$python" -m venv --clear "$root/.venv"
  fi
  PATH="$root/.venv/bin:$PATH"
  # Only when something has changed, so that the demo also starts with no network.
  stamp="$(cksum <"$root/pyproject.toml") $root$1"
  if ! grep -qxF "$stamp" "$root/.venv/installed" 2>/dev/null; then
    echo "Installing framasi into $root/.venv ..." >&2
    python -m pip install --quiet --disable-pip-version-check --editable "$root$1"
    echo "$stamp" >>"$root/.venv/installed"
  fi
}
