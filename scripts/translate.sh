#!/usr/bin/env bash
# Set up on first use, then run `anchilm translate` on the arguments, or on a sample.
source "$(dirname "$0")/environment.sh"
environment .venv-translate
[ $# -gt 0 ] || set -- "$ROOT/examples/sample.txt"
exec anchilm translate "$@"
