#!/usr/bin/env bash
# The paper's baseline with R-Drop.
#
#   examples/rdrop.sh DATA SAVE_DIR [fairseq-train options]
source "$(dirname "$0")/common.sh"
[ $# -ge 2 ] || usage

"$EXAMPLES/baseline.sh" "$1" "$2" --rdrop-alpha 5 "${@:3}"
