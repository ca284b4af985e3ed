"""Helpers that run the real commands, in this process to save their start-up."""

import contextlib
import importlib
import io
import random
import subprocess
import sys
from pathlib import Path
from unittest import mock

ROOT = Path(__file__).parent.parent
PLUGIN = ["--user-dir", str(ROOT / "anchilm"), "--task", "anchilm_translation"]
TRAIN = (
    "--arch anchilm_tiny --criterion anchilm_cross_entropy --optimizer adam --lr 2e-3 "
    "--lr-scheduler hold_decay --warmup-updates 5 --max-tokens 300 --max-update 2 "
    "--num-workers 0 --precision float32 --no-epoch-checkpoints --log-format simple"
)

_PEOPLE = ["张良", "韩信", "李广", "赵云", "孙武", "吴起", "刘邦", "陈平"]
_PLACES = ["齐", "楚", "燕", "魏", "秦", "鲁"]
_DEEDS = [("伐", "攻打"), ("救", "救援"), ("至", "到达"), ("去", "离开"), ("守", "防守")]
_ENDS = [("大破之", "大破了敌人"), ("王悦", "国王很高兴"), ("民皆惧", "人民都很害怕")]


def toy_pairs(count):
    """Distinct pairs of a made-up, regular language."""
    pairs = [
        (f"{person}{old}{place}，{end}。", f"{person}{new}{place}国，{modern_end}。")
        for person in _PEOPLE
        for place in _PLACES
        for old, new in _DEEDS
        for end, modern_end in _ENDS
    ]
    return random.Random(0).sample(pairs, count)


def write_pairs(path, pairs):
    path.write_text("".join(f"{source}\t{target}\n" for source, target in pairs), encoding="utf-8")
    return path


def attempt(*arguments):
    """Run `anchilm`, and return its exit status, output and messages."""
    from anchilm.cli import main

    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = main([str(argument) for argument in arguments])
    return status, out.getvalue(), err.getvalue()


def anchilm(*arguments):
    status, out, err = attempt(*arguments)
    assert status == 0, err
    return out


def refusal(*arguments):
    status, _, err = attempt(*arguments)
    assert status == 1
    assert len(err.splitlines()) <= 2
    return err


def command(*arguments):
    return [sys.executable, "-m", "anchilm", *map(str, arguments)]


def python(code, cwd=ROOT):
    result = subprocess.run([sys.executable, "-c", code], cwd=cwd, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


def fairseq(name, *arguments):
    """Run fairseq-NAME, and return what it prints."""
    module = importlib.import_module(f"fairseq_cli.{name}")
    from fairseq.checkpoint_utils import save_checkpoint

    vars(save_checkpoint).pop("best", None)  # fairseq keeps the best score on the function
    out = io.StringIO()
    with (
        mock.patch.object(sys, "argv", [name, *map(str, arguments)]),
        contextlib.redirect_stdout(out),
    ):
        module.cli_main()
    return out.getvalue()


def train_arguments(data, folder, options=""):
    return [str(data), *PLUGIN, "--save-dir", str(folder), *TRAIN.split(), *options.split()]


def train(data, folder, options=""):
    fairseq("train", *train_arguments(data, folder, options))
    return folder / "checkpoint_last.pt"


def build(data, options=""):
    """Build the task, model and criterion that fairseq-train would, in evaluation mode."""
    from fairseq import options as parsing
    from fairseq import tasks
    from fairseq.dataclass.utils import convert_namespace_to_omegaconf

    importlib.import_module("anchilm.plugin")
    arguments = train_arguments(data, "unused", options)
    args = parsing.parse_args_and_arch(parsing.get_training_parser(), arguments)
    cfg = convert_namespace_to_omegaconf(args)
    task = tasks.setup_task(cfg.task)
    return task, task.build_model(cfg.model).eval(), task.build_criterion(cfg.criterion)


def batch(task, size=9):
    task.load_dataset("train")
    dataset = task.dataset("train")
    return dataset.collater([dataset[index] for index in range(size)])


def weights(checkpoint):
    from anchilm.checkpoint import load

    return load(checkpoint)["model"]


def generated(output, kind="H"):
    """Give fairseq-generate's lines of one kind, in the data's order."""
    rows = [line.split("\t") for line in output.splitlines() if line.startswith(f"{kind}-")]
    return [row[-1] for row in sorted(rows, key=lambda row: int(row[0][2:]))]
