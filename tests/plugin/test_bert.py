import shutil

import pytest
import torch
import transformers
from support import anchilm, batch, build, train

from anchilm import AnchiLMError

SPECIALS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
CHARACTERS = [*"\u2028国國王攻打「」，。张张韩韓"]
SIKU = list("隂扵㑹")


def save_bert(folder, extra=()):
    """Save a random BERT as SikuRoBERTa is published: a masked LM in pytorch_model.bin."""
    vocabulary = list(dict.fromkeys([*SPECIALS, *CHARACTERS, *extra]))
    config = transformers.BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=24,
        num_hidden_layers=4,
        num_attention_heads=3,
        intermediate_size=40,
        max_position_embeddings=64,
    )
    bert = transformers.BertForMaskedLM(config).eval()
    for parameter in bert.parameters():  # norms and biases too, or a mix-up would not show
        torch.nn.init.normal_(parameter, std=0.3)
    config.save_pretrained(folder)
    torch.save(bert.state_dict(), folder / "pytorch_model.bin")
    (folder / "vocab.txt").write_text("\n".join(vocabulary) + "\n", encoding="utf-8")
    table = bert.bert.embeddings.word_embeddings.weight
    return bert.bert, dict(zip(vocabulary, table, strict=True))


def start(data, folder, options=""):
    return build(data, f"--arch anchilm --pretrained-bert {folder} {options}")


def test_the_encoder_equals_bert(bpe_data, tmp_path):
    bert, _ = save_bert(tmp_path)
    task, model, _ = start(bpe_data, tmp_path)
    tokens = batch(task)["net_input"]["src_tokens"]
    assert tokens.eq(1).any()
    states = model.encoder(tokens)["encoder_out"][0].transpose(0, 1)
    for row, found in zip(tokens, states, strict=True):
        expected = bert(inputs_embeds=model.embeddings[row[row != 1]][None]).last_hidden_state[0]
        torch.testing.assert_close(found[row != 1], expected, atol=1e-4, rtol=0)


def test_every_decoder_tensor_is_the_right_one(bpe_data, tmp_path):
    bert, _ = save_bert(tmp_path)
    decoder = start(bpe_data, tmp_path)[1].decoder
    embeddings = bert.embeddings
    positions = embeddings.position_embeddings.weight + embeddings.token_type_embeddings.weight[0]
    assert torch.equal(decoder.positions, positions)
    expected = {decoder.embedding_norm: [embeddings.LayerNorm]}
    assert len(decoder.layers) == 2
    for i, layer in enumerate(decoder.layers):
        even, odd = bert.encoder.layer[2 * i], bert.encoder.layer[2 * i + 1]
        own, cross = even.attention.self, odd.attention.self
        expected[layer.self_attention.query_key_value] = [own.query, own.key, own.value]
        expected[layer.cross_attention.query] = [cross.query]
        expected[layer.cross_attention.key_value] = [cross.key, cross.value]
        halves = (
            (layer.self_attention, layer.self_ffn, even),
            (layer.cross_attention, layer.ffn, odd),
        )
        for attention, ffn, source in halves:
            expected[attention.output] = [source.attention.output.dense]
            expected[attention.norm] = [source.attention.output.LayerNorm]
            expected[ffn.expand] = [source.intermediate.dense]
            expected[ffn.output] = [source.output.dense]
            expected[ffn.norm] = [source.output.LayerNorm]
    assert 2 * len(expected) + 2 == len(list(decoder.parameters()))
    for module, sources in expected.items():
        assert torch.equal(module.weight, torch.cat([source.weight for source in sources]))
        assert torch.equal(module.bias, torch.cat([source.bias for source in sources]))


@pytest.mark.parametrize(("extra", "country"), [(SIKU, "國"), ([], "国")])
@pytest.mark.parametrize("method", ["first", "mean"])
def test_embedding_rows(character_data, bpe_data, tmp_path, extra, country, method):
    _, rows = save_bert(tmp_path, extra)

    def row(data):
        task, model, _ = start(data, tmp_path, f"--embed-init {method}")
        return lambda token: model.embeddings[task.src_dict.indices[token]]

    characters, subwords = row(character_data), row(bpe_data)
    same = {"国": country, "“": "「", "<s>": "[CLS]", "<pad>": "[PAD]", "</s>": "[SEP]"}
    for ours, theirs in (same | {"<unk>": "[UNK]", "<mask>": "[MASK]"}).items():
        assert torch.equal(characters(ours), rows[theirs])
    assert torch.equal(subwords("國@@"), rows[country])
    expected = rows["攻"] if method == "first" else (rows["攻"] + rows["打"]) / 2
    torch.testing.assert_close(subwords("攻打"), expected)
    assert not torch.equal(characters("<copy0>"), characters("<copy1>"))


def test_a_small_model_takes_embeddings_alone(character_data, tmp_path):
    save_bert(tmp_path)
    state, row = torch.load(tmp_path / "pytorch_model.bin"), [*SPECIALS, *CHARACTERS].index
    table = state["bert.embeddings.word_embeddings.weight"]
    table[row("攻")] = table[row("打")]
    torch.save(state, tmp_path / "pytorch_model.bin")
    _, model, _ = start(character_data, tmp_path, "--arch anchilm_small --encoder-layers 1")
    assert model.embeddings.size(1) == 256
    twin, other, third = (model.embeddings[model.encoder.dictionary.index(c)] for c in "攻打王")
    assert (twin - other).norm() < 0.01 < (twin - third).norm()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--encoder-embed-dim 32", "--encoder-embed-dim 32 does not match .* which has 24"),
        ("--decoder-layers 3", "has 4 layers, too few"),
        ("--pretrained-bert no/such-bert", "cannot load the BERT no/such-bert"),
    ],
)
def test_a_mismatch_is_a_clear_error(bpe_data, tmp_path, options, message):
    save_bert(tmp_path)
    with pytest.raises(AnchiLMError, match=message):
        start(bpe_data, tmp_path, options)


def test_a_checkpoint_outlives_its_data_and_its_bert(bpe_data, tmp_path):
    data, bert = shutil.copytree(bpe_data, tmp_path / "data"), tmp_path / "bert"
    save_bert(bert)
    options = f"--arch anchilm --pretrained-bert {bert} --encoder-layers 2"
    checkpoint = train(data, tmp_path / "run", options)
    shutil.rmtree(data)
    shutil.rmtree(bert)
    anchilm("export", checkpoint, "--out", tmp_path / "model")
    assert anchilm("translate", "--model", tmp_path / "model", "--text", "张良伐齐。").endswith(
        "。\n"
    )
