import pytest
import torch
import transformers
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers


def _byte_level():
    tokens = ["<s>", "</s>", *sorted(pre_tokenizers.ByteLevel.alphabet()), "th", "the"]
    backend = Tokenizer(models.BPE({t: n for n, t in enumerate(tokens)}, [("t", "h"), ("th", "e")]))
    backend.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    backend.decoder = decoders.ByteLevel()
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=backend, bos_token="<s>", eos_token="</s>"
    )


def _sentencepiece():
    tokens = ["<unk>", "<s>", "</s>", *(f"<0x{n:02X}>" for n in range(256)), *"▁the王", "▁t"]
    vocabulary = {token: number for number, token in enumerate(tokens)}
    return transformers.LlamaTokenizer(vocab=vocabulary, merges=[("▁", "t")], add_bos_token=True)


def _older_sentencepiece():
    """Its normaliser puts a space before each stretch of text, and no merge reaches 攻打."""
    backend = Tokenizer.from_str(_sentencepiece().backend_tokenizer.to_str())
    vocabulary = backend.get_vocab() | {"攻打": backend.get_vocab_size()}
    backend.model = models.BPE(vocabulary, [("▁", "t")], byte_fallback=True)
    backend.normalizer = normalizers.Sequence(
        [normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")]
    )
    backend.pre_tokenizer = None
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=backend, bos_token="<s>", eos_token="</s>"
    )


@pytest.fixture(scope="session")
def llamas(tmp_path_factory):
    """Tiny random LLaMAs: byte-level with a tied output layer, and SentencePiece without."""
    folders = {}
    kinds = {
        "bytes": _byte_level(),
        "sentencepiece": _sentencepiece(),
        "older": _older_sentencepiece(),
    }
    for name, tokenizer in kinds.items():
        torch.manual_seed(0)
        config = transformers.LlamaConfig(
            vocab_size=len(tokenizer),
            hidden_size=64,
            intermediate_size=96,
            num_hidden_layers=2,
            num_attention_heads=4,
            tie_word_embeddings=name == "bytes",
            eos_token_id=tokenizer.eos_token_id,
        )
        folders[name] = tmp_path_factory.mktemp(name)
        transformers.LlamaForCausalLM(config).save_pretrained(folders[name])
        tokenizer.save_pretrained(folders[name])
    return folders


@pytest.fixture(scope="session")
def extended(llamas, toy_corpus, tmp_path_factory):
    from support import anchilm

    folders = {name: tmp_path_factory.mktemp(f"{name}-extended") for name in llamas}
    for name, out in folders.items():
        anchilm("llm", "extend", toy_corpus, "--model", llamas[name], "--out", out, "--tokens", 90)
    return folders
