"""Every patch to fairseq, each with its reason."""

import argparse
import ast
import contextlib
import functools
import logging
import operator
import os
import shutil
import sys
import warnings
from collections.abc import Iterator
from typing import Any

import torch
from fairseq import checkpoint_utils
from fairseq.data import data_utils
from fairseq.distributed import utils as distributed
from fairseq.file_io import PathManager
from fairseq.models import distributed_fairseq_model
from fairseq.optim.adam import FairseqAdam
from fairseq.trainer import Trainer

from anchilm.checkpoint import allow_plain_data
from anchilm.errors import AnchiLMError

# fairseq hands an optimiser unnamed parameters, so ours say what they are in this attribute.
ROLE = "anchilm_role"


@functools.cache
def apply() -> None:
    allow_plain_data()
    _quieten_logs()
    _forbid_eval()
    _copy_checkpoints_atomically()
    _leave_finished_runs()
    _check_resumed_dictionary()
    _keep_last_batch()
    _fuse_adam()
    _allow_cpu_ranks()


class _Stop(SystemExit, AnchiLMError):
    """Ends a fairseq command with its message alone; Python callers can still catch it."""


@contextlib.contextmanager
def user_errors() -> Iterator[None]:
    """fairseq's commands catch nothing, so a user's mistake would end in a traceback."""
    try:
        yield
    except AnchiLMError as error:
        raise _Stop(f"anchilm: {error}") from None


def bf16_to_autocast(args: argparse.Namespace) -> None:
    """fairseq takes --bf16 to mean --tpu, and crashes without one."""
    if getattr(args, "bf16", False):
        args.bf16 = args.memory_efficient_bf16 = args.tpu = False
        args.precision = "bfloat16"


def _quieten_logs() -> None:
    """Importing fairseq sets the root logger to DEBUG, and it draws warnings on every run."""
    warnings.filterwarnings("ignore", module="hydra")
    for start in ("\n'config' is validated", "'pin_memory' argument", "`torch.cuda.amp.autocast"):
        warnings.filterwarnings("ignore", message=start)
    if logging.getLogger().level == logging.DEBUG:
        logging.getLogger().setLevel(os.environ.get("LOGLEVEL", "INFO").upper())
    for name in ("httpx", "httpx2", "httpcore"):
        logging.getLogger(name).setLevel(logging.WARNING)


def literal(text: str) -> Any:
    """Evaluate literals, and their sums and products such as "[(512, 3)] * 20"."""

    def value(node: ast.expr) -> Any:
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Mult):
            combine = operator.add if isinstance(node.op, ast.Add) else operator.mul
            return combine(value(node.left), value(node.right))
        return ast.literal_eval(node)

    if not isinstance(text, str):
        raise TypeError("expected a string")  # as eval does; fairseq's eval_bool relies on it
    return value(ast.parse(text.strip(), mode="eval").body)


def _forbid_eval() -> None:
    """fairseq calls eval() on settings, and those of a checkpoint may be anyone's."""
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] == "fairseq" and "eval" not in vars(module):
            vars(module)["eval"] = literal


def _copy_checkpoints_atomically() -> None:
    """checkpoint_last.pt is usually a copy made in place, which a kill would leave broken."""
    copy = PathManager.copy

    def copy_whole(src_path: str, dst_path: str, overwrite: bool = False) -> bool:
        if PathManager.path_requires_pathmanager(dst_path):
            return copy(src_path, dst_path, overwrite)
        shutil.copyfile(src_path, dst_path + ".tmp")
        os.replace(dst_path + ".tmp", dst_path)
        return True

    PathManager.copy = staticmethod(copy_whole)


def _leave_finished_runs() -> None:
    """fairseq would resume a finished run for one more update, and save over its result."""
    load = checkpoint_utils.load_checkpoint

    def load_unless_finished(cfg: Any, trainer: Any, **options: Any) -> Any:
        state = load(cfg, trainer, **options)
        if 0 < trainer.cfg.optimization.max_update <= trainer.get_num_updates():
            logging.getLogger("anchilm").info("this run has reached --max-update already")
            raise SystemExit(0)
        return state

    checkpoint_utils.load_checkpoint = load_unless_finished


def _check_resumed_dictionary() -> None:
    """fairseq would resume on any dictionary of the same size, with every token's sense changed."""
    load = Trainer.load_checkpoint

    def load_checked(self: Any, filename: str, *args: Any, **options: Any) -> Any:
        if "anchilm" in self.task.state_dict() and os.path.isfile(filename):
            state = torch.load(filename, map_location="cpu", weights_only=True, mmap=True)
            self.task.load_state_dict(state.get("task_state") or {})
        return load(self, filename, *args, **options)

    Trainer.load_checkpoint = load_checked


def _keep_last_batch() -> None:
    """fairseq silently drops a last batch of other than 8n sentences, test sentences included."""
    batch_by_size = data_utils.batch_by_size

    def batch_all(indices: Any, *args: Any, **options: Any) -> list[Any]:
        batches = list(batch_by_size(indices, *args, **options)) if len(indices) else []
        rest = indices[sum(map(len, batches)) :]
        return [*batches, rest] if len(rest) else batches

    data_utils.batch_by_size = batch_all


def _fuse_adam() -> None:
    """fairseq's Adam is AdamW in a Python loop. Our models get torch's fused one instead."""
    build = FairseqAdam.__init__

    def build_fused(self: Any, cfg: Any, params: Any) -> None:
        params = list(params)
        build(self, cfg, params)
        if all(hasattr(p, ROLE) and p.dtype == torch.float32 for p in params):
            self._optimizer = torch.optim.AdamW(params, **self.optimizer_config, fused=True)

    FairseqAdam.__init__ = build_fused


def _allow_cpu_ranks() -> None:
    """fairseq's launcher, its DDP wrapper and its broadcast each assume a GPU or an old torch."""
    wrap, call_main = distributed_fairseq_model.DistributedDataParallel, distributed.call_main

    def wrap_anywhere(module: torch.nn.Module, **options: Any) -> Any:
        if next(module.parameters()).device.type == "cpu":
            options |= {"device_ids": None, "output_device": None}
        return wrap(module, **options)

    def broadcast(obj: Any, src_rank: int, group: Any, dist_device: Any = None) -> Any:
        box = [obj]  # fairseq's own goes through torch.load, which refuses its configuration
        torch.distributed.broadcast_object_list(box, src_rank, group, dist_device)
        return box[0]

    def call_main_anywhere(cfg: Any, main: Any, **options: Any) -> None:
        ranks = cfg.distributed_training
        if ranks.distributed_world_size > 1 and (cfg.common.cpu or not torch.cuda.is_available()):
            # It would spawn one process per GPU, that is none, and exit as if it had trained.
            ranks.distributed_no_spawn, ranks.distributed_backend = True, "gloo"
            if ranks.distributed_init_method is None:
                if "RANK" not in os.environ:
                    raise _Stop(
                        "anchilm: start CPU ranks with torchrun, or give each one "
                        "--distributed-init-method and --distributed-rank"
                    )
                ranks.distributed_init_method = "env://"
                ranks.distributed_rank = int(os.environ["RANK"])
        call_main(cfg, main, **options)

    distributed_fairseq_model.DistributedDataParallel = wrap_anywhere
    distributed.broadcast_object = broadcast
    distributed.call_main = call_main_anywhere
