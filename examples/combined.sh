#!/usr/bin/env bash
# What the paper leaves as future work: start from BERT, denoise, then translate with R-Drop.
#
#   examples/combined.sh DATA SAVE_DIR [fairseq-train options for both stages]
source "$(dirname "$0")/common.sh"
[ $# -ge 2 ] || usage

TRANSLATE="--rdrop-alpha 5 ${TRANSLATE:-}" \
  "$EXAMPLES/denoising.sh" "$1" "$2" --arch anchilm "${@:3}"
