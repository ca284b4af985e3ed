import os
import shutil
import socket
import subprocess

import pytest
import torch
from support import ROOT, train, train_arguments, weights

from anchilm import AnchiLMError


def assert_same(first, second, tolerance=0.0):
    for (name, a), b in zip(weights(first).items(), weights(second).values(), strict=True):
        torch.testing.assert_close(a, b, atol=tolerance, rtol=0, msg=name)


class Killed(BaseException):
    pass


@pytest.mark.parametrize(("optimiser", "killed_at"), [("adam", 3), ("muon", 6)])
def test_a_run_killed_while_saving_goes_on_as_if_unbroken(
    bpe_data, tmp_path, monkeypatch, optimiser, killed_at
):
    """An epoch is five updates, so the run resumes once in an epoch and once at its end."""
    options = (
        f"--optimizer {optimiser} --dropout 0.1 --bpe-dropout 0.2 --num-workers 1 --batch-size 330 "
        "--max-tokens 99999 --max-update 8 --save-interval-updates 1 --disable-validation"
    )
    unbroken = train(bpe_data, tmp_path / "a", options)
    copy = shutil.copyfile

    def copy_until_killed(source, target):
        copy(source, target)
        if source.endswith(f"_{killed_at}.pt"):
            os.truncate(target, 1000)
            raise Killed

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(shutil, "copyfile", copy_until_killed)
        train(bpe_data, tmp_path / "b", options)
    assert_same(unbroken, train(bpe_data, tmp_path / "b", options))


def test_two_processes_match_one_and_resume(character_data, tmp_path, monkeypatch):
    options = "--adam-eps 1e-3 --decay-updates 0 --max-update"
    alone = train(character_data, tmp_path / "a", f"--update-freq 2 {options} 6")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        monkeypatch.setenv("PORT", str(probe.getsockname()[1]))
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", "lo")
    for updates in (3, 6):
        arguments = train_arguments(character_data, tmp_path / "b", f"{options} {updates}")[1:]
        plain = ["--label-smoothing", "0", "--weight-decay", "0", "--adam-betas", "(0.9, 0.999)"]
        recipe = [ROOT / "examples/distributed.sh", "baseline", character_data, tmp_path / "b"]
        subprocess.run([*recipe, *arguments, *plain], check=True, timeout=300)
    assert_same(alone, tmp_path / "b/checkpoint_last.pt", tolerance=1e-5)


def test_cpu_ranks_with_no_launcher_are_refused(character_data, tmp_path):
    with pytest.raises(AnchiLMError, match="torchrun"):
        train(character_data, tmp_path, "--cpu --distributed-world-size 2")
