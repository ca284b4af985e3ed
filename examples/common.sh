# Sourced by each recipe. A recipe's arguments go to fairseq-train last, so they override its own.
set -euo pipefail

EXAMPLES=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
PLUGIN=$(dirname "$EXAMPLES")/anchilm

# run DATA SAVE_DIR [fairseq-train options]. LAUNCHER replaces the command, as for torchrun.
run() {
  ${LAUNCHER:-fairseq-train} "$1" --save-dir "$2" --user-dir "$PLUGIN" --num-workers 0 \
    --no-epoch-checkpoints --keep-interval-updates 2 --log-format simple "${@:3}"
}

train() {
  run "$1" "$2" --task anchilm_translation --criterion anchilm_cross_entropy \
    --label-smoothing 0.1 "${@:3}"
}

# The settings that the paper gives all of its systems.
paper() {
  train "$1" "$2" --max-tokens 8192 --max-update 60000 --save-interval-updates 1000 \
    --optimizer adam --adam-betas '(0.9, 0.98)' --weight-decay 1e-4 \
    --lr 5e-4 --lr-scheduler inverse_sqrt --warmup-updates 4000 "${@:3}"
}

# The paper keeps the checkpoint with the best BLEU. BEST=loss spares translating at each one.
BEST_BY=(--eval-bleu --best-checkpoint-metric bleu --maximize-best-checkpoint-metric)
[ "${BEST:-bleu}" = bleu ] || BEST_BY=(--best-checkpoint-metric "$BEST")

# llm STEP [anchilm llm options], on eight GPUs at Vicuna's batch of 128. OPTIONS override.
llm() {
  accelerate launch --config_file "${ACCELERATE_CONFIG:-$EXAMPLES/fsdp.yaml}" -m anchilm llm "$@" \
    --batch-size 4 --accumulate 4 --gradient-checkpointing ${OPTIONS:-}
}

usage() {
  sed -n '2,/^[^#]/s/^# \{0,1\}//p' "$0" >&2
  exit 2
}
