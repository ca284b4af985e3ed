#!/usr/bin/env bash
# The paper's model: SikuRoBERTa in the encoder and in an interleaved decoder.
#
#   examples/anchilm.sh DATA SAVE_DIR [fairseq-train options, such as --pretrained-bert NAME]
source "$(dirname "$0")/common.sh"
[ $# -ge 2 ] || usage

paper "$1" "$2" --arch anchilm "${BEST_BY[@]}" "${@:3}"
