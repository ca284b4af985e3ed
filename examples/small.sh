#!/usr/bin/env bash
# The recommended recipe, and the built-in model's: anchilm_small on characters, with Muon.
#
#   anchilm prepare CORPUS --characters --alphabet 6057 --out DATA
#   examples/small.sh DATA SAVE_DIR [fairseq-train options]
#
# The same command resumes an interrupted run. BERT names the source of the first embeddings.
source "$(dirname "$0")/common.sh"
[ $# -ge 2 ] || usage

train "$1" "$2" --arch anchilm_small --pretrained-bert "${BERT:-SIKU-BERT/sikuroberta}" \
  --embed-init mean --optimizer muon --lr 2.5e-3 --weight-decay 0.05 --clip-norm 1 \
  --lr-scheduler hold_decay --warmup-updates 150 --max-update 11000 --decay-updates 5500 \
  --max-tokens 3000 --update-freq 2 --save-interval-updates 500 "${@:3}"
