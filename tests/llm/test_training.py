import itertools
import shutil
import socket
import subprocess

import pytest
import torch
from support import anchilm, attempt, refusal, toy_pairs, write_pairs

from anchilm import Translator
from anchilm.corpus.pair import Pair
from anchilm.llm import translating
from anchilm.llm.examples import NO_LOSS, Mixture, translation_examples
from anchilm.llm.loading import FIRST_NEW_TOKEN, load_model, load_tokenizer


def finetune(corpus, model, out, options):
    return ["llm", "finetune", corpus, "--model", model, "--out", out, *options.split()]


def state(folder):
    return load_model(folder, "auto").state_dict()


@pytest.mark.parametrize("kind", ["bytes", "sentencepiece"])
def test_labels_and_the_prompt_in_training_and_inference(extended, kind, monkeypatch):
    tokenizer, (source, target) = load_tokenizer(extended[kind]), toy_pairs(1)[0]
    (example,), _ = translation_examples(tokenizer, [Pair(source, target, "a", 1)], 99)
    size = example["labels"].count(NO_LOSS)
    prompt = example["input_ids"][:size]
    assert tokenizer.decode(prompt, skip_special_tokens=True) == f"文言文: {source} 白话文: "
    assert example["labels"][size:] == example["input_ids"][size:]
    assert tokenizer.decode(example["labels"][size:]) == target + "</s>"
    asked = []
    answer = [(example["labels"][size:-1], -0.1)]
    monkeypatch.setattr(translating._Eager, "__call__", lambda _, p: asked.extend(p) or answer)
    assert Translator(extended[kind]).translate(source) == target
    assert asked == [prompt]


def test_fine_tuning_translating_and_export(extended, toy_corpus, tmp_path):
    options = "--steps 400 --lr 3e-3 --batch-size 16"
    anchilm(*finetune(toy_corpus, extended["bytes"], tmp_path / "first", options))
    anchilm(*finetune(toy_corpus, tmp_path / "first", tmp_path / "second", "--steps 2"))
    anchilm("export", tmp_path / "second", "--out", tmp_path / "exported")
    sources, targets = zip(*toy_pairs(40), strict=True)
    for name in ("second", "exported"):
        results = Translator(tmp_path / name).passages(sources)
        pairs = zip(results, targets, strict=True)
        # So small a model learns the words well before it learns to copy the leading name.
        right = [s for (s,), target in pairs if s.translation[2:] == target[2:]]
        assert len(right) > 30 and all(0.5 < sentence.confidence <= 1 for sentence in right)


@pytest.mark.parametrize("kind", ["bytes", "sentencepiece"])
def test_lora_trains_the_new_rows_and_no_old_one(extended, toy_corpus, tmp_path, kind):
    anchilm(*finetune(toy_corpus, extended[kind], tmp_path, "--steps 3 --lr 1e-2 --lora 2"))
    first = getattr(load_model(tmp_path, "auto").config, FIRST_NEW_TOKEN)
    before, after = state(extended[kind]), state(tmp_path)
    for name in ("model.embed_tokens.weight", "lm_head.weight"):
        assert torch.equal(before[name][:first], after[name][:first])
        assert not torch.equal(before[name][first:], after[name][first:])
    assert not torch.equal(*(s["model.layers.0.mlp.up_proj.weight"] for s in (before, after)))


def test_over_long_pairs_are_reported(extended, toy_corpus, tmp_path):
    tokenizer = load_tokenizer(extended["bytes"])
    examples, _ = translation_examples(tokenizer, [Pair(*p, "a", 1) for p in toy_pairs(600)], 999)
    length = max(len(example["labels"]) for example in examples) - 1
    status, _, messages = attempt(
        *finetune(toy_corpus, extended["bytes"], tmp_path, f"--steps 1 --length {length}")
    )
    assert status == 0 and f"train pairs over --length, such as {toy_corpus}, line" in messages


def test_the_mixture_follows_its_weights(llamas):
    tokenizer = load_tokenizer(llamas["bytes"])
    corpora = {letter: lambda letter=letter: iter([letter * 50] * 9) for letter in "ab"}
    blocks = [
        b["input_ids"] for b in itertools.islice(Mixture(tokenizer, corpora, [3, 1], 16, 0), 800)
    ]
    assert {len(block) for block in blocks} == {16}
    assert sum("a" in tokenizer.decode(block) for block in blocks) == pytest.approx(600, abs=40)


@pytest.mark.parametrize("step", ["pretrain", "finetune"])
def test_a_run_resumes_past_a_half_written_checkpoint(extended, toy_corpus, tmp_path, step):
    (english := tmp_path / "english.txt").write_text("the cat sat\n" * 99)
    inputs = [toy_corpus, english] if step == "pretrain" else [toy_corpus]
    options = [
        "--model",
        extended["bytes"],
        *["--steps", "6", "--save-steps", "3", "--length", "64", "--lr", "1e-2"],
    ]
    report = anchilm("llm", step, *inputs, *options, "--out", tmp_path / "a")
    if step == "pretrain":
        assert all(
            f"eval_{name}_loss" in report for name in ("toy-classical", "toy-modern", "english")
        )
    checkpoints = shutil.copytree(tmp_path / "a/checkpoints", tmp_path / "b/checkpoints")
    (checkpoints / "checkpoint-6/trainer_state.json").write_text("{")
    earlier = (checkpoints / "checkpoint-3/trainer_state.json").stat().st_mtime_ns
    anchilm("llm", step, *inputs, *options, "--out", tmp_path / "b")
    assert (checkpoints / "checkpoint-3/trainer_state.json").stat().st_mtime_ns == earlier
    torch.testing.assert_close(state(tmp_path / "b"), state(tmp_path / "a"))


def test_two_processes_on_loopback(extended, toy_corpus, tmp_path, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", "lo")
    launch = f"torchrun --nproc-per-node 2 --master-addr 127.0.0.1 --master-port {port} -m anchilm"
    arguments = finetune(
        toy_corpus, extended["bytes"], tmp_path, "--epochs 1 --batch-size 57 --lr 1e-2"
    )
    subprocess.run([*launch.split(), *arguments], check=True, timeout=300)
    assert (tmp_path / "checkpoints/checkpoint-5/rng_state_1.pth").exists()  # 570 pairs, 114 a step
    assert not torch.equal(
        *(state(folder)["lm_head.weight"] for folder in (tmp_path, extended["bytes"]))
    )


def test_another_runs_folder_is_neither_resumed_nor_replaced(extended, toy_corpus, tmp_path):
    model, out = extended["bytes"], tmp_path / "out"
    anchilm(*finetune(toy_corpus, model, out, "--steps 1"))
    other = write_pairs(tmp_path / "other.tsv", toy_pairs(99))
    assert "differs in inputs, lr" in refusal(*finetune(other, model, out, "--steps 1 --lr 1"))
    assert "not made by" in refusal("llm", "extend", other, "--model", model, "--out", out)


def test_a_diverged_run_writes_no_model(extended, toy_corpus, tmp_path):
    options = "--steps 4 --lr 1e30"
    status, _, messages = attempt(*finetune(toy_corpus, extended["bytes"], tmp_path, options))
    assert status == 1 and "diverged" in messages
    assert not (tmp_path / "config.json").exists()
