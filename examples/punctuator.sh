#!/usr/bin/env bash
# The built-in punctuator: the built-in translator's encoder, as a tagger.
# With no --valid, prepare sets whole chapters aside, in order, which is what tuning needs.
#
#   anchilm prepare CORPUS --monolingual BOOKS --model builtin --no-clean --out DATA
#   examples/punctuator.sh DATA SAVE_DIR [fairseq-train options]
source "$(dirname "$0")/common.sh"
[ $# -ge 2 ] || usage

run "$1" "$2" --task anchilm_punctuation --criterion anchilm_tagging \
  --arch anchilm_punctuator --init-model builtin \
  --optimizer muon --lr 1.5e-3 --weight-decay 0.05 --clip-norm 1 \
  --lr-scheduler hold_decay --warmup-updates 50 --max-update 6000 --decay-updates 5400 \
  --batch-size 24 --update-freq 2 --save-interval-updates 500 "${@:3}"
