#!/usr/bin/env bash
# What the paper leaves as future work: start from BERT, denoise, then translate with R-Drop.
# It takes the noise and the embeddings that did best in docs/papers.md.
#
#   examples/combined.sh DATA SAVE_DIR [fairseq-train options for both stages]
source "$(dirname "$0")/common.sh"
[ $# -ge 2 ] || usage

NOISE=${NOISE:-bart} TRANSLATE="--rdrop-alpha 5 ${TRANSLATE:-}" \
  "$EXAMPLES/denoising.sh" "$1" "$2" --arch anchilm --embed-init mean "${@:3}"
