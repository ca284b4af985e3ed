#!/usr/bin/env bash
# Set up on first use, then run the tests. Arguments go to pytest.
source "$(dirname "$0")/environment.sh"
environment .venv dev
cd "$ROOT"
exec pytest "$@"
