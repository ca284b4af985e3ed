# Sourced by each recipe. A recipe's arguments go to fairseq-train last, so they override its own.
set -euo pipefail

# train DATA SAVE_DIR [fairseq-train options]. LAUNCHER replaces the command, as for torchrun.
train() {
  local data=$1 save_dir=$2
  shift 2
  ${LAUNCHER:-fairseq-train} "$data" --save-dir "$save_dir" --user-dir anchilm \
    --task anchilm_translation --criterion anchilm_cross_entropy --label-smoothing 0.1 \
    --num-workers 0 --no-epoch-checkpoints --keep-interval-updates 2 --log-format simple "$@"
}

usage() {
  sed -n '2,/^[^#]/s/^# \{0,1\}//p' "$0" >&2
  exit 2
}
