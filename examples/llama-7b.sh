#!/usr/bin/env bash
# The LLM paper's LLaMA-7B system: extend the vocabulary, go on pre-training, then fine-tune on all
# pairs for five epochs and on in-domain pairs for one. MODEL names the base model, and
# OPTIONS holds overrides for the three training stages.
#
#   MODEL=NAME examples/llama-7b.sh PAIRS IN_DOMAIN_PAIRS OUT [plain texts to pre-train on]
source "$(dirname "$0")/common.sh"
[ $# -ge 3 ] || usage

[ -d "$3/extended" ] ||
  anchilm llm extend "$1" "${@:4}" --model "${MODEL:?name the base model}" --out "$3/extended"
llm pretrain "$1" "${@:4}" --model "$3/extended" --out "$3/pretrained" --steps "${STEPS:-10000}"
llm finetune "$1" --model "$3/pretrained" --out "$3/general" --lr 2e-5 --epochs 5
llm finetune "$2" --model "$3/general" --out "$3/model" --lr 2e-5 --epochs 1
