#!/usr/bin/env bash
# The paper's two pre-trained systems: 30,000 updates of denoising, then translation.
# NOISE is span (the default) or bart. PRETRAIN and TRANSLATE hold options for one stage alone.
#
#   NOISE=bart examples/denoising.sh DATA SAVE_DIR [fairseq-train options for both stages]
source "$(dirname "$0")/common.sh"
[ $# -ge 2 ] || usage

noise=${NOISE:-span}
mkdir -p "$2/pretrain"
[ -e "$2/pretrain/noise" ] || echo "$noise" >"$2/pretrain/noise"
if [ "$(cat "$2/pretrain/noise")" != "$noise" ]; then
  echo "$2 holds a run with another NOISE: choose a new folder" >&2
  exit 1
fi
paper "$1" "$2/pretrain" --task anchilm_denoising --noise "$noise" \
  --arch anchilm_baseline --max-update 30000 "${@:3}" ${PRETRAIN:-}
"$EXAMPLES/baseline.sh" "$1" "$2" --finetune-from-model "$2/pretrain/checkpoint_last.pt" \
  "${@:3}" ${TRANSLATE:-}
