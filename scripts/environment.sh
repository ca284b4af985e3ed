# Sourced by the scripts that set themselves up. `environment NAME [EXTRAS]` makes the virtual
# environment NAME in the checkout, installs the checkout into it, and activates it.
set -euo pipefail
ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

environment() {
  local folder=$ROOT/$1 extras=${2:-} stamp
  stamp="$ROOT $extras $(cat "$ROOT/setup.py" | cksum)"
  [ -x "$folder/bin/pip" ] || "${PYTHON:-python3}" -m venv "$folder"
  export PATH=$folder/bin:$PATH
  [ "$(cat "$folder/installed" 2>/dev/null)" != "$stamp" ] || return 0
  echo "Installing AnchiLM into $folder" >&2
  if [ -n "$extras" ]; then
    # Before Python 3.12 fairseq builds from source. In isolation that would fetch a second torch,
    # and with CUDA_HOME set it would look for files that its source archive lacks.
    pip install --quiet "${TORCH:-torch==2.13.0}" numpy cython 'setuptools>=69' wheel >&2
    env -u CUDA_HOME pip install --quiet --no-build-isolation fairseq-fixed==0.12.3.1 >&2
  fi
  pip install --quiet --editable "$ROOT${extras:+[$extras]}" >&2
  echo "$stamp" >"$folder/installed"
}
