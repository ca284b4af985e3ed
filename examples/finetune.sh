#!/usr/bin/env bash
# Fine-tune a model on a few thousand pairs of your own. MODEL is where it starts (default: builtin).
# The result is OUT/model, which `anchilm translate --model` takes. Each run starts afresh.
#
#   examples/finetune.sh PAIRS OUT [fairseq-train options]
source "$(dirname "$0")/common.sh"
[ $# -ge 2 ] || usage

anchilm prepare "$1" --model "${MODEL:-builtin}" --out "$2/data"
train "$2/data" "$2/checkpoints" --arch anchilm_small --init-model "${MODEL:-builtin}" \
  --optimizer muon --lr 4e-4 --clip-norm 1 --max-tokens 3000 \
  --lr-scheduler hold_decay --warmup-updates 10 --max-update 100 --decay-updates 90 \
  --restore-file none "${@:3}"
anchilm export "$2/checkpoints/checkpoint_last.pt" --out "$2/model"
