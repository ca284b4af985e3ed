#!/usr/bin/env bash
# The whole way on the bundled sample: prepare, train, generate, export, translate and score.
# The sample is far too small to learn translation from: the model learns its pairs by heart.
#
#   examples/quickstart.sh [OUT] [fairseq-train options]
source "$(dirname "$0")/common.sh"
out=${1:-runs/quickstart}

anchilm prepare "$EXAMPLES/sample.tsv" --merges 200 --out "$out/data"
train "$out/data" "$out/checkpoints" --arch anchilm_tiny --optimizer muon --lr 5e-3 \
  --lr-scheduler hold_decay --warmup-updates 20 --max-update 400 --max-tokens 1500 \
  --save-interval 50 --validate-interval 50 "${@:2}" >"$out/train.log"
fairseq-generate "$out/data" --user-dir "$PLUGIN" --task anchilm_translation \
  --path "$out/checkpoints/checkpoint_last.pt" >"$out/generate.log"
echo "fairseq-generate, on the pairs that were set aside:"
anchilm score "$out/generate.log" "$out/data/test.tsv"

anchilm export "$out/checkpoints/checkpoint_last.pt" --out "$out/model"
anchilm translate "$EXAMPLES/sample.tsv" --model "$out/model" -o "$out/sample.txt"
echo "anchilm translate, on the whole sample, most of which it was trained on:"
anchilm score "$out/sample.txt" "$EXAMPLES/sample.tsv"
