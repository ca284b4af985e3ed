#!/usr/bin/env bash
# Run a recipe on several GPUs, or on several machines (run this on each, with its own NODE_RANK).
# --max-tokens counts per process, so divide it to keep a recipe's batch.
#
#   PROCESSES=8 examples/distributed.sh anchilm DATA SAVE_DIR --max-tokens 1024
#   NODES=2 NODE_RANK=0 MASTER=first-host PROCESSES=8 examples/distributed.sh anchilm DATA SAVE_DIR
source "$(dirname "$0")/common.sh"
[ $# -ge 3 ] || usage

nodes=${NODES:-1} processes=${PROCESSES:-2}
export LAUNCHER="torchrun --nnodes $nodes --node-rank ${NODE_RANK:-0} --nproc-per-node $processes
  --master-addr ${MASTER:-127.0.0.1} --master-port ${PORT:-29500} -m fairseq_cli.train"
"$EXAMPLES/$1.sh" "$2" "$3" --distributed-world-size $((nodes * processes)) "${@:4}"
