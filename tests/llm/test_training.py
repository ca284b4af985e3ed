import itertools
import json
import shutil
import socket
import subprocess

import pytest
import torch
from support import ROOT, anchilm, attempt, python, refusal, toy_pairs, write_pairs

from anchilm import Translator
from anchilm.corpus.pair import Pair
from anchilm.llm.corpora import read_all
from anchilm.llm.examples import NO_LOSS, Mixture, translation_examples, validation_blocks
from anchilm.llm.loading import FIRST_NEW_TOKEN, load_model, load_tokenizer
from anchilm.translate import llm


def finetune(corpus, model, out, options):
    return ["llm", "finetune", corpus, "--model", model, "--out", out, *options.split()]


def unnamed(translation):
    return translation[2:4] + translation[5:]


def state(folder):
    return load_model(folder, "auto").state_dict()


@pytest.mark.parametrize("kind", ["bytes", "sentencepiece"])
def test_labels_and_the_prompt_in_training_and_inference(extended, kind, monkeypatch, tmp_path):
    tokenizer, (source, target) = load_tokenizer(extended[kind]), toy_pairs(1)[0]
    (example,), _ = translation_examples(tokenizer, [Pair(source, target, "a", 1)], 99)
    size = example["labels"].count(NO_LOSS)
    prompt = example["input_ids"][:size]
    assert tokenizer.decode(prompt, skip_special_tokens=True) == f"文言文: {source} 白话文: "
    assert example["labels"][size:] == example["input_ids"][size:]
    assert tokenizer.decode(example["labels"][size:]) == target + "</s>"
    asked = []
    answer = [(example["labels"][size:-1], -0.1)]
    anchilm("export", extended[kind], "--out", tmp_path)
    for engine, folder in ((llm._Eager, extended[kind]), (llm._Exported, tmp_path)):
        monkeypatch.setattr(engine, "__call__", lambda _, p: asked.extend(p) or answer)
        assert Translator(folder).translate(source) == target
    assert asked == [prompt, prompt]


def test_an_export_needs_neither_torch_nor_transformers(extended, tmp_path):
    anchilm("export", extended["bytes"], "--out", tmp_path)
    code = f"import sys, anchilm; anchilm.Translator({str(tmp_path)!r}).translate('王悦。')"
    assert python(f"{code}; print(sys.modules.keys() & ['torch', 'transformers'])") == "set()\n"
    (tmp_path / "tokenizer_config.json").write_text("{")
    assert "is damaged" in refusal("translate", "--model", tmp_path, "--text", "王悦。")


def test_fine_tuning_translating_and_export(extended, toy_corpus, tmp_path):
    options = "--steps 400 --lr 3e-3 --batch-size 16"
    anchilm(*finetune(toy_corpus, extended["bytes"], tmp_path / "first", options))
    anchilm(*finetune(toy_corpus, tmp_path / "first", tmp_path / "second", "--steps 2"))
    anchilm("export", tmp_path / "second", "--out", tmp_path / "exported")
    sources, targets = zip(*toy_pairs(40), strict=True)
    for name in ("second", "exported"):
        results = Translator(tmp_path / name).passages(sources)
        pairs = zip(results, targets, strict=True)
        # So small a model learns the words well before it learns to copy names and places.
        right = [s for (s,), target in pairs if unnamed(s.translation) == unnamed(target)]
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


def test_the_papers_recipe_in_two_processes(llamas, toy_corpus, tmp_path, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    # accelerate starts processes itself only for GPUs. Finding none, they train on the CPU.
    (config := tmp_path / "accelerate.yaml").write_text(
        "compute_environment: LOCAL_MACHINE\ndistributed_type: MULTI_GPU\nnum_processes: 2\n"
        f"main_process_ip: 127.0.0.1\nmain_process_port: {port}\n"
    )
    monkeypatch.setenv("ACCELERATE_CONFIG", str(config))
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", "lo")
    monkeypatch.setenv("MODEL", str(llamas["bytes"]))
    monkeypatch.setenv("STEPS", "2")
    monkeypatch.setenv("OPTIONS", "--length 64 --lr 1e-2 --batch-size 57 --accumulate 1")
    recipe = [ROOT / "examples/llama-7b.sh", toy_corpus, toy_corpus, tmp_path]
    subprocess.run(recipe, check=True, timeout=400)
    assert (tmp_path / "model/checkpoints/checkpoint-5/rng_state_1.pth").exists()  # of 114 pairs
    stages = (state(tmp_path / name) for name in ("extended", "pretrained", "general", "model"))
    for before, after in itertools.pairwise(stages):
        assert not torch.equal(before["lm_head.weight"], after["lm_head.weight"])


def test_a_title_is_told_from_the_same_word(extended, monkeypatch):
    target = "尚书令喜欢读《书》。"
    answer = [(load_tokenizer(extended["bytes"]).encode(target), -0.1)]
    monkeypatch.setattr(llm._Eager, "__call__", lambda _, prompts: answer * len(prompts))
    assert Translator(extended["bytes"]).translate("尚书令好读《书》。") == target


def test_plain_chinese_is_read_in_the_script_that_translation_uses(tmp_path):
    (path := tmp_path / "book.txt").write_text("齊師 伐我。\nthe  cat\n", encoding="utf-8")
    (corpus,) = read_all([path], columns=None, clean=True, seed=1).values()
    assert list(corpus()) == ["齐师伐我。", "the  cat"]


def test_another_runs_folder_is_neither_resumed_nor_replaced(extended, toy_corpus, tmp_path):
    model, out = shutil.copytree(extended["bytes"], tmp_path / "model"), tmp_path / "out"
    anchilm(*finetune(toy_corpus, model, out, "--steps 1"))
    other = write_pairs(tmp_path / "other.tsv", toy_pairs(99))
    assert "differs in inputs, lr" in refusal(*finetune(other, model, out, "--steps 1 --lr 1"))
    shutil.rmtree(out / "checkpoints/checkpoint-1")
    (model / "model.safetensors").write_bytes(b"other weights")
    assert "differs in first weights" in refusal(*finetune(toy_corpus, model, out, "--steps 1"))
    shutil.copytree(extended["sentencepiece"], model, dirs_exist_ok=True)
    assert "differs in vocabulary" in refusal(*finetune(toy_corpus, model, out, "--steps 1"))
    assert "not made by" in refusal("llm", "extend", other, "--model", model, "--out", out)


@pytest.mark.parametrize("length", ["--steps 4", "--epochs 0.1"])
def test_a_finished_run_is_not_trained_further(extended, toy_corpus, tmp_path, length):
    command = finetune(
        toy_corpus, extended["bytes"], tmp_path, f"{length} --save-steps 3 --lr 1e-2"
    )
    anchilm(*command)
    first, checkpoints = (tmp_path / "model.safetensors").read_bytes(), set(tmp_path.glob("*/*"))
    assert "trained already" in attempt(*command)[2]
    for path in [tmp_path / "model.safetensors", *tmp_path.glob("*/*/anchilm-written")]:
        path.unlink()  # as if it were killed after its last checkpoint
    anchilm(*command)
    assert (tmp_path / "model.safetensors").read_bytes() == first
    assert set(tmp_path.glob("*/*")) == checkpoints


def test_a_longer_run_saves_as_often_as_it_is_now_told_to(extended, toy_corpus, tmp_path):
    for options in ("--steps 1", "--steps 3 --save-steps 2"):
        anchilm(*finetune(toy_corpus, extended["bytes"], tmp_path, options))
    assert (tmp_path / "checkpoints/checkpoint-2").exists()


def test_a_book_on_one_line_is_trained_on_and_has_start_tokens(llamas):
    tokenizer = load_tokenizer(llamas["sentencepiece"])
    corpora = {"book": lambda: iter(["e", "王。" * 9000])}
    (block,) = itertools.islice(Mixture(tokenizer, corpora, [1], 64, 0), 1)
    assert tokenizer.decode(block["input_ids"]).count("王") > 9
    held = validation_blocks(tokenizer, "book", corpora["book"], 64)
    assert block["input_ids"][0] == held[0]["input_ids"][0] == tokenizer.bos_token_id


def test_the_base_models_generation_settings_are_not_used(llamas, tmp_path):
    model = shutil.copytree(llamas["bytes"], tmp_path / "model")
    (model / "generation_config.json").write_text('{"num_beams": 2, "no_repeat_ngram_size": 1}')
    own, changed = (llm.Llm(path, beam=None, device="cpu") for path in (llamas["bytes"], model))
    assert changed.generate([[5, 6]]) == own.generate([[5, 6]])


def test_a_model_that_ctranslate2_cannot_run_is_not_exported(llamas, tmp_path):
    model = shutil.copytree(llamas["sentencepiece"], tmp_path / "model")
    config = json.loads((model / "config.json").read_bytes())
    config["rope_parameters"] |= {"rope_type": "dynamic", "factor": 2.0}
    (model / "config.json").write_text(json.dumps(config))
    assert "cannot run" in refusal("export", model, "--out", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_diverged_run_writes_no_model(extended, toy_corpus, tmp_path):
    options = "--steps 4 --lr 1e30"
    status, _, messages = attempt(*finetune(toy_corpus, extended["bytes"], tmp_path, options))
    assert status == 1 and "diverged" in messages
    assert not (tmp_path / "config.json").exists()
