#!/usr/bin/env bash
# Fetch the NiuTrans/Classical-Modern corpus (MIT licence), and print the folder of its pairs.
#
#   scripts/fetch-corpus.sh [FOLDER]
set -euo pipefail
folder=${1:-runs/Classical-Modern}
url=${CORPUS_URL:-https://github.com/NiuTrans/Classical-Modern.git}
[ -d "$folder/.git" ] || git clone --quiet --depth 1 -- "$url" "$folder"
echo "$folder/双语数据"
