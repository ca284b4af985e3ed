#!/usr/bin/env bash
# The paper's two pre-trained systems: 30,000 updates of denoising, then translation.
# NOISE is span (the default) or bart. PRETRAIN and TRANSLATE hold options for one stage alone.
#
#   NOISE=bart examples/denoising.sh DATA SAVE_DIR [fairseq-train options for both stages]
source "$(dirname "$0")/common.sh"
[ $# -ge 2 ] || usage

if [ ! -e "$2/pretrain/done" ]; then
  paper "$1" "$2/pretrain" --task anchilm_denoising --noise "${NOISE:-span}" \
    --arch anchilm_baseline --max-update 30000 "${@:3}" ${PRETRAIN:-}
  touch "$2/pretrain/done"
fi
"$EXAMPLES/baseline.sh" "$1" "$2" --finetune-from-model "$2/pretrain/checkpoint_last.pt" \
  "${@:3}" ${TRANSLATE:-}
