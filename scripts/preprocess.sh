#!/usr/bin/env bash
# Prepare a corpus as the paper does: jiayan and jieba, Traditional script, 12,000 merges, and
# three copies under BPE-dropout 0.1. Later options override these.
#
#   scripts/preprocess.sh CORPUS DATA [anchilm prepare options]
set -euo pipefail
usage="usage: $0 CORPUS DATA [anchilm prepare options]"
exec anchilm prepare "${1:?$usage}" --out "${2:?$usage}" "${@:3}"
