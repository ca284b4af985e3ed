#!/usr/bin/env bash
# The paper's baseline, Transformer-base. For BPE-dropout drawn afresh each epoch, prepare the data
# with --copies 1 --bpe-dropout 0, and add --bpe-dropout 0.1 here.
#
#   examples/baseline.sh DATA SAVE_DIR [fairseq-train options]
source "$(dirname "$0")/common.sh"
[ $# -ge 2 ] || usage

paper "$1" "$2" --arch anchilm_baseline "${BEST_BY[@]}" "${@:3}"
