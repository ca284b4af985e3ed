#!/usr/bin/env bash
# The last stage of the built-in model's recipe. Search favours short translations that copy their
# source, so a model ends on the fuller half of its pairs. DATA is the folder that it was trained on.
#
#   examples/fuller.sh DATA SAVE_DIR --finetune-from-model CHECKPOINT [fairseq-train options]
source "$(dirname "$0")/common.sh"
[ $# -ge 4 ] || usage

"$EXAMPLES/small.sh" "$1" "$2" --pretrained-bert none --fullest 0.5 \
  --update-freq 3 --lr 4e-4 --warmup-updates 10 --max-update 700 --decay-updates 690 "${@:3}"
