import logging
import os
import shutil
import subprocess

import pytest
import torch
from support import (
    PLUGIN,
    ROOT,
    anchilm,
    fairseq,
    generated,
    python,
    refusal,
    toy_pairs,
    train,
    write_pairs,
)

from anchilm import AnchiLMError, checkpoint
from anchilm.scoring import word_bleu


def test_generate_validate_and_the_papers_bleu_agree(bpe_data, trained, tmp_path):
    output = fairseq("generate", bpe_data, *PLUGIN, "--path", trained, "--gen-subset", "valid")
    lines = (bpe_data / "valid.tsv").read_text(encoding="utf-8").splitlines()
    bleu = word_bleu(generated(output, "D"), [line.split("\t")[1] for line in lines]).score
    assert bleu > 80
    best = "--eval-bleu --best-checkpoint-metric bleu --maximize-best-checkpoint-metric"
    train(bpe_data, tmp_path, f"--finetune-from-model {trained} --lr 1e-9 {best}")
    state = checkpoint.load(tmp_path / "checkpoint_best.pt")
    assert state["extra_state"]["best"] == pytest.approx(bleu, abs=0.01)
    validated = fairseq("validate", bpe_data, *PLUGIN, "--path", trained, "--max-tokens", 999)
    assert "nll_loss 0." in validated


def test_interactive_takes_plain_sentences(bpe_data, trained, tmp_path):
    (tmp_path / "in.txt").write_text("張良伐齊，王悅。\n", encoding="utf-8")
    output = fairseq(
        "interactive", bpe_data, *PLUGIN, "--path", trained, "--input", tmp_path / "in.txt"
    )
    assert generated(output, "D") == ["张良攻打齐国，国王很高兴。"]


@pytest.mark.parametrize("joined", [[], ["--joined-dictionary"]])
def test_data_from_fairseq_preprocess(tmp_path, joined):
    pairs = toy_pairs(300)
    for side, language in enumerate(["old", "new"]):
        text = "".join(" ".join(pair[side]) + "\n" for pair in pairs)
        (tmp_path / f"all.{language}").write_text(text, encoding="utf-8")
    data = tmp_path / "data"
    splits = [
        x for split in ("train", "valid", "test") for x in (f"--{split}pref", tmp_path / "all")
    ]
    fairseq("preprocess", "-s", "old", "-t", "new", *splits, *joined, "--destdir", data)
    path = train(data, tmp_path / "run", "--optimizer muon --lr 5e-3 --max-update 150")
    output = fairseq("generate", data, *PLUGIN, "--path", path, "--beam", 1)
    assert generated(output, "S") == [" ".join(source) for source, _ in pairs]
    anchilm("export", path, "--out", tmp_path / "model")
    translate = ["translate", "--model", tmp_path / "model", "--beam", 1, "--text"]
    assert anchilm(*translate, pairs[0][0]).strip() == generated(output)[0].replace(" ", "")
    assert "𠀾" in anchilm(*translate, "张𠀾伐齐，王悦。")  # with no placeholders to carry it


def test_another_folders_dictionary_is_refused(character_data, trained):
    with pytest.raises(AnchiLMError, match="not trained with the dictionary"):
        fairseq("generate", character_data, *PLUGIN, "--path", trained)


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


def test_a_run_does_not_resume_on_another_dictionary_of_its_size(tmp_path):
    pairs = toy_pairs(100)
    changed = [[side.replace("齐", "晋") for side in pair] for pair in pairs]
    for name, rows in (("a", pairs), ("b", changed)):
        corpus = write_pairs(tmp_path / f"{name}.tsv", rows)
        anchilm("prepare", corpus, "--characters", "--out", tmp_path / name)
    train(tmp_path / "a", tmp_path / "run")
    with pytest.raises(AnchiLMError, match="not trained with the dictionary"):
        train(tmp_path / "b", tmp_path / "run", "--max-update 3")


def test_an_over_long_line_is_named(bpe_data, trained, tmp_path):
    (tmp_path / "input").write_text("王，" * 600, encoding="utf-8")
    with pytest.raises(AnchiLMError, match="sentence 1 has more tokens"):
        fairseq("interactive", bpe_data, *PLUGIN, "--path", trained, "--input", tmp_path / "input")


def test_a_checkpoint_cannot_run_code_by_pickle(bpe_data, trained, tmp_path):
    torch.save(checkpoint.load(trained) | {"trap": Trap(tmp_path / "ran")}, tmp_path / "bad.pt")
    assert "unsafe" in refusal("export", tmp_path / "bad.pt", "--out", tmp_path / "model")
    with pytest.raises(Exception, match="Weights only load failed"):
        fairseq("generate", bpe_data, *PLUGIN, "--path", tmp_path / "bad.pt")
    assert not (tmp_path / "ran").exists()


def test_a_checkpoint_cannot_run_code_by_its_settings(bpe_data, trained, tmp_path):
    state = checkpoint.load(trained)
    model = state["cfg"]["model"]
    model._name = model.arch = "fconv"
    model.encoder_layers = f"__import__('os').mkdir({str(tmp_path / 'ran')!r})"
    torch.save(state, tmp_path / "bad.pt")
    with pytest.raises(ValueError, match="malformed node"):
        fairseq("generate", bpe_data, *PLUGIN, "--path", tmp_path / "bad.pt")
    assert not (tmp_path / "ran").exists()


def test_settings_that_fairseq_evaluates_still_work():
    from fairseq import utils

    import anchilm.plugin  # noqa: F401

    assert utils.eval_str_list("[1] * 2 + [3]", int) == [1, 1, 3]
    assert utils.eval_bool("True") and utils.eval_bool(True, default=True)


def test_bf16_needs_no_tpu(bpe_data, tmp_path):
    state = checkpoint.load(train(bpe_data, tmp_path, "--bf16"))
    assert state["cfg"]["model"].precision == "bfloat16"
    assert state["last_optimizer_state"]["param_groups"][0]["fused"]


@pytest.mark.parametrize("imports", ["anchilm, fairseq", "fairseq, anchilm"])
def test_either_import_order_under_another_spelling_of_the_path(tmp_path, imports):
    (tmp_path / "anchilm").symlink_to(ROOT / "anchilm")
    code = f"""
import sys; sys.path[0] = {str(ROOT)!r}
import argparse, logging, {imports}
fairseq.utils.import_user_module(argparse.Namespace(user_dir="anchilm"))
print("anchilm_cross_entropy" in fairseq.criterions.CRITERION_REGISTRY, logging.root.level)"""
    assert python(code, cwd=tmp_path).split()[-2:] == ["True", str(logging.INFO)]


def test_a_mistake_ends_without_a_traceback(tmp_path):
    arguments = [tmp_path / "nothing", *PLUGIN, "--arch", "anchilm_tiny", "--max-tokens", "99"]
    result = subprocess.run(["fairseq-train", *arguments], capture_output=True, text=True)
    assert result.returncode == 1 and "Traceback" not in result.stderr
    assert result.stderr.splitlines()[-1].endswith("make one with `anchilm prepare`")


def test_the_quickstart_and_evaluate_scripts(tmp_path):
    def scores(*arguments):
        output = subprocess.run(
            arguments, cwd=tmp_path, check=True, stdout=subprocess.PIPE, text=True
        )
        return [
            float(line.split()[2]) for line in output.stdout.splitlines() if "char BLEU" in line
        ]

    held_out, learnt = scores(ROOT / "examples/quickstart.sh", "out")
    assert learnt > 60
    shutil.copy(tmp_path / "out/checkpoints/checkpoint_last.pt", tmp_path / "a.pt")
    assert scores(ROOT / "scripts/evaluate.sh", "out/data", "a.pt") == [held_out]


@pytest.mark.parametrize("recipe", ["anchilm", "rdrop", "combined", "small"])
def test_recipes_run_with_overrides(bpe_data, tmp_path, monkeypatch, recipe):
    """Each recipe's commands are recorded, then run here to save fairseq's start-up."""
    monkeypatch.setenv("LAUNCHER", "printf %s\\n train")
    (tmp_path / "pretrain").mkdir()
    overrides = "--arch anchilm_tiny --pretrained-bert none --max-update 1 --max-tokens 400"
    script = [ROOT / f"examples/{recipe}.sh", bpe_data, tmp_path, *overrides.split()]
    recorded = subprocess.check_output(script, text=True)
    for arguments in ("\n" + recorded).split("\ntrain\n")[1:]:
        fairseq("train", *arguments.splitlines())
    cfg = checkpoint.load(tmp_path / "checkpoint_last.pt")["cfg"]
    assert cfg["criterion"]["rdrop_alpha"] == (5 if recipe in ("rdrop", "combined") else 0)
    assert cfg["optimization"]["max_update"] == 1


def test_the_last_stage_goes_on_from_a_checkpoint(bpe_data, trained, tmp_path):
    options = [
        "--arch",
        "anchilm_tiny",
        "--max-update",
        "1",
        "--lr",
        "1e-6",
        "--finetune-from-model",
    ]
    subprocess.run([ROOT / "examples/fuller.sh", bpe_data, tmp_path, *options, trained], check=True)
    before, after = map(checkpoint.load, (trained, tmp_path / "checkpoint_last.pt"))
    assert after["cfg"]["task"]["fullest"] == 0.5
    torch.testing.assert_close(after["model"], before["model"], atol=1e-4, rtol=0)


def test_a_finished_run_is_left_as_it_is(bpe_data, tmp_path):
    finished = train(bpe_data, tmp_path).read_bytes()
    with pytest.raises(SystemExit, match="0"):
        train(bpe_data, tmp_path)
    assert (tmp_path / "checkpoint_last.pt").read_bytes() == finished
