#!/usr/bin/env bash
# The LLM paper's best system. Ziya-13B has a Chinese vocabulary and pre-training already, so it is
# only fine-tuned. MODEL names its folder, and OPTIONS holds overrides for both stages.
#
#   MODEL=FOLDER examples/ziya-13b.sh PAIRS IN_DOMAIN_PAIRS OUT
source "$(dirname "$0")/common.sh"
[ $# -eq 3 ] || usage

llm finetune "$1" --model "${MODEL:?name the base model}" --out "$3/general" --lr 1e-5 --epochs 5
llm finetune "$2" --model "$3/general" --out "$3/model" --lr 1e-5 --epochs 1
