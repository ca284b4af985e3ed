import json

import ctranslate2
import numpy as np
import pytest
import torch
from support import PLUGIN, anchilm, batch, build, fairseq, generated, refusal, train, weights

from anchilm import AnchiLMError, Punctuator, checkpoint
from anchilm.export.weights import read_state
from anchilm.translate.folder import ModelFolder
from anchilm.translate.runtime import Runtime

NARROW = "--encoder-embed-dim 16 --encoder-ffn-embed-dim 24 --encoder-attention-heads 2"
DESIGNS = ["tiny --decoder-layers 2", "tiny --encoder-normalize-before", "small", "baseline"]


def exported(folder, *arguments):
    anchilm("export", *arguments, "--out", folder)
    return ModelFolder.open(folder)


@pytest.mark.parametrize("design", DESIGNS)
def test_the_exported_model_is_the_checkpoint(bpe_data, tmp_path, design):
    options = f"--arch anchilm_{design} {NARROW} --lr 0.05 --max-update 4"
    path = train(bpe_data, tmp_path / "run", options)
    folder = exported(tmp_path / "model", path, "--quantization", "float32")
    task, model, _ = build(bpe_data, options)
    model.load_state_dict(weights(path))
    sample = batch(task)
    log_probs = model(**sample["net_input"])[0].log_softmax(-1)
    expected = log_probs.gather(2, sample["target"][..., None])[sample["target"] != 1].flatten()
    sides = sample["net_input"]["src_tokens"], sample["target"]
    tokens = [[task.src_dict.string(row[row != 1]).split() for row in side] for side in sides]
    scored = ctranslate2.Translator(str(folder.path)).score_batch(*tokens)
    assert [p for s in scored for p in s.log_probs] == pytest.approx(expected.tolist(), abs=1e-3)
    for name, value in read_state(folder).items():
        assert np.array_equal(value, weights(path)[name])


def test_greedy_output_equals_the_checkpoints(bpe_data, trained, tmp_path):
    output = fairseq("generate", bpe_data, *PLUGIN, "--path", trained, "--beam", 1)
    folder = exported(tmp_path, trained, "--quantization", "float32")
    sources = [folder.codec.encode(source, "source") for source in generated(output, "S")]
    results = Runtime(folder.path, "cpu").decode(sources, beam=1, positions=512)
    assert [" ".join(best.tokens) for (best,) in results] == generated(output)


def test_the_folder_is_int8_with_no_pickle_and_translates(trained, tmp_path):
    exported(tmp_path, trained)
    assert {path.suffix for path in tmp_path.iterdir()} == {".json", ".bin", ".txt"}
    assert ctranslate2.Translator(str(tmp_path)).compute_type.startswith("int8")
    result = anchilm("translate", "--model", tmp_path, "--text", "韓信救楚，民皆懼。")
    assert result == "韩信救援楚国，人民都很害怕。\n"


def test_checkpoints_are_averaged(bpe_data, character_data, trained, tmp_path):
    other = train(bpe_data, tmp_path / "run")
    state = read_state(exported(tmp_path / "model", trained, other, "--quantization", "float32"))
    name = "decoder.layers.0.ffn.expand.weight"
    assert np.allclose(state[name], (weights(trained)[name] + weights(other)[name]).numpy() / 2)
    alien = train(character_data, tmp_path / "alien")
    assert "cannot average" in refusal("export", trained, alien, "--out", tmp_path / "model")


def test_a_newer_or_broken_checkpoint_is_refused(trained, tmp_path):
    state = checkpoint.load(trained)
    state["task_state"]["anchilm"]["format"] += 1
    torch.save(state, tmp_path / "new.pt")
    (tmp_path / "cut.pt").write_bytes(trained.read_bytes()[:9999])
    assert "upgrade AnchiLM" in refusal("export", tmp_path / "new.pt", "--out", tmp_path / "m")
    assert "damaged" in refusal("export", tmp_path / "cut.pt", "--out", tmp_path / "m")


def test_training_goes_on_from_the_builtin_model(toy_corpus, character_data, tmp_path, translator):
    anchilm("prepare", toy_corpus, "--model", "builtin", "--out", tmp_path / "data")
    path = train(
        tmp_path / "data", tmp_path / "run", "--init-model builtin --lr 1e-9 --max-update 1"
    )
    exported(tmp_path / "model", path)
    text = "太守即遣人随其往，遂迷，不复得路。"
    result = anchilm("translate", "--model", tmp_path / "model", "--text", text)
    assert result.strip() == translator.translate(text)
    with pytest.raises(AnchiLMError, match="prepare --model builtin"):
        build(character_data, "--init-model builtin")


def test_a_punctuator_trains_from_a_translators_encoder(character_data, tmp_path):
    first = train(character_data, tmp_path / "first", "--encoder-layers 3")
    exported(tmp_path / "translator", first)
    options = (
        "--task anchilm_punctuation --criterion anchilm_tagging --arch anchilm_punctuator "
        f"--init-model {tmp_path / 'translator'} --encoder-layers 2"
    )
    translator = weights(first)
    for name, start in build(character_data, options)[1].encoder.state_dict().items():
        torch.testing.assert_close(start, translator[f"encoder.{name}"], atol=1e-3, rtol=0)  # int8
    path = train(character_data, tmp_path / "run", f"{options} --max-tokens 1000 --max-update 60")
    anchilm("export", path, "--out", tmp_path / "model")
    manifest = json.loads((tmp_path / "model/anchilm-punctuator.json").read_bytes())
    assert manifest["shape"]["encoder_layers"] == 2
    text = "张良伐齐，王悦。韩信救楚，民皆惧。" * 30
    assert (
        Punctuator(tmp_path / "model").punctuate(text.replace("，", "").replace("。", "")) == text
    )
