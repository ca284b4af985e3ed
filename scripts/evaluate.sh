#!/usr/bin/env bash
# Translate a data folder's test split with a checkpoint at beam 5, and score it.
# The translations are kept beside the checkpoint. SPLIT=valid scores the other split.
#
#   scripts/evaluate.sh DATA CHECKPOINT [fairseq-generate options]
set -euo pipefail
usage="usage: $0 DATA CHECKPOINT [fairseq-generate options]"
data=${1:?$usage} checkpoint=${2:?$usage} split=${SPLIT:-test}
log=${checkpoint%.pt}.$split.log
fairseq-generate "$data" --user-dir "$(dirname "$0")/../anchilm" --task anchilm_translation \
  --path "$checkpoint" --gen-subset "$split" --beam 5 --max-tokens 2000 "${@:3}" >"$log"
# fairseq-preprocess writes no TSV of references, but the log holds them too.
references=$data/$split.tsv
[ -f "$references" ] || references=$log
anchilm score "$log" "$references"
