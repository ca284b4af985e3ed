"""Turn a BERT's weights into those of the interleaved encoder-decoder."""

from collections.abc import Sequence
from pathlib import Path

import torch
import torch.nn.functional as F
from torch import Tensor

from anchilm.errors import AnchiLMError
from anchilm.shape import Shape
from anchilm.text.codec import BOS, EOS, MASK, PAD, RESERVED, UNK
from anchilm.text.script import simplify, traditional
from anchilm.text.subwords import JOINER

_SPECIALS = {BOS: "[CLS]", PAD: "[PAD]", EOS: "[SEP]", UNK: "[UNK]", MASK: "[MASK]"}
_QUOTES = str.maketrans("“”‘’", "「」『』")
# Each of our modules, and the BERT modules whose weights are stacked to make it.
_QUERY, _KEY, _VALUE = (f"attention.self.{part}" for part in ("query", "key", "value"))
_ATTENTION = {"output": ["attention.output.dense"], "norm": ["attention.output.LayerNorm"]}
_FFN = {"expand": ["intermediate.dense"], "output": ["output.dense"], "norm": ["output.LayerNorm"]}
_MODULES = {
    "self_attention": {"query_key_value": [_QUERY, _KEY, _VALUE], **_ATTENTION},
    "cross_attention": {"query": [_QUERY], "key_value": [_KEY, _VALUE], **_ATTENTION},
    "self_ffn": _FFN,
    "ffn": _FFN,
}
# Characters of the Siku Quanshu that SikuRoBERTa added, and that no Simplified-text BERT has.
_TRADITIONAL_SIGNS = "隂扵㑹乆"


class Bert:
    """A BERT from the hub or a folder."""

    def __init__(self, name: str) -> None:
        import transformers

        self.name = name
        try:
            config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
            if config.model_type != "bert":
                raise AnchiLMError(f"{name} is a {config.model_type} model, not a BERT")
            model, loading = transformers.BertModel.from_pretrained(
                name, add_pooling_layer=False, output_loading_info=True, dtype=torch.float32
            )
            self.vocabulary = transformers.BertTokenizer.from_pretrained(name).get_vocab()
        except (OSError, ValueError, RuntimeError) as error:
            raise AnchiLMError(
                f"cannot load the BERT {name} ({str(error).splitlines()[0]}); give "
                "--pretrained-bert another name, a folder, or 'none' for a random start"
            ) from None
        self.weights = model.state_dict()
        self._check(config, sorted(loading["missing_keys"]))
        self.shape = Shape(
            encoder_layers=config.num_hidden_layers,
            decoder_layers=max(1, config.num_hidden_layers // 2),
            width=config.hidden_size,
            ffn=config.intermediate_size,
            heads=config.num_attention_heads,
            positions=config.max_position_embeddings,
            activation=config.hidden_act,
            pre_norm=False,
            bert_style=True,
            epsilon=config.layer_norm_eps,
        )
        # SikuRoBERTa holds both 国 and 國, but only ever saw 國.
        signs = sum(sign in self.vocabulary for sign in _TRADITIONAL_SIGNS)
        self.is_traditional = signs > 1 or "siku" in Path(name).name.lower()

    def _check(self, config: object, missing: list[str]) -> None:
        activation = getattr(config, "hidden_act", None)
        if missing:
            problem = f"lacks {len(missing)} weights, such as {missing[0]}"
        elif activation not in ("gelu", "relu"):
            problem = f"uses the activation {activation}, not gelu or relu"
        elif getattr(config, "position_embedding_type", "absolute") != "absolute":
            problem = "has no absolute positions"
        elif len(self.vocabulary) <= len(_SPECIALS):
            problem = "has no vocabulary (vocab.txt or tokenizer.json)"
        elif max(self.vocabulary.values()) >= len(self._table):
            problem = f"has more entries in its vocabulary than its {len(self._table)} embeddings"
        else:
            return
        raise AnchiLMError(f"the BERT {self.name} {problem}")

    @property
    def _table(self) -> Tensor:
        return self.weights["embeddings.word_embeddings.weight"]

    def state(self, shape: Shape, tokens: Sequence[str], method: str) -> dict[str, Tensor]:
        """Give every tensor of the model: decoder layer i is BERT's layers 2i and 2i + 1."""
        table = self.embeddings(tokens, method)
        first_type = self.weights["embeddings.token_type_embeddings.weight"][0]
        positions = self.weights["embeddings.position_embeddings.weight"] + first_type
        sources = {}
        state: dict[str, Tensor] = {}
        for side in ("encoder", "decoder"):
            state |= {f"{side}.embed_tokens.weight": table, f"{side}.positions": positions}
            sources[f"{side}.embedding_norm"] = ["embeddings.LayerNorm"]
        encoder = range(shape.encoder_layers)
        layers = [("encoder", i, name, i) for i in encoder for name in ("self_attention", "ffn")]
        for i in range(shape.decoder_layers):
            sublayers = enumerate(shape.decoder_sublayers)
            layers += [("decoder", i, name, 2 * i + place // 2) for place, name in sublayers]
        for side, i, name, bert_layer in layers:
            for module, parts in _MODULES[name].items():
                prefixed = [f"encoder.layer.{bert_layer}.{part}" for part in parts]
                sources[f"{side}.layers.{i}.{name}.{module}"] = prefixed
        for module, parts in sources.items():
            for kind in ("weight", "bias"):
                state[f"{module}.{kind}"] = torch.cat([self.weights[f"{p}.{kind}"] for p in parts])
        return state

    def embeddings(self, tokens: Sequence[str], method: str) -> Tensor:
        """Give each token its first character's row, or the mean of its characters' rows.

        A token with no character that BERT knows gets a random row: were they all to share
        [UNK]'s, the tied output layer could not tell them apart.
        """
        table = self._table.mean(0) + self._table.std(0) * torch.randn(
            len(tokens), self.shape.width
        )
        # A vocabulary that has 後 as well means its 后 as written.
        written = set("".join(tokens))
        for number, token in enumerate(tokens):
            if rows := self._rows(token, as_written=written.issuperset(traditional(token))):
                table[number] = self._table[rows if method == "mean" else rows[:1]].mean(0)
        return table

    def projected_embeddings(self, tokens: Sequence[str], method: str, width: int) -> Tensor:
        """Give embeddings of another width: the principal components, as rows of length one."""
        table = self.embeddings(tokens, method)
        table = F.normalize(table - table.mean(0))
        left, values, _ = torch.linalg.svd(table, full_matrices=False)
        components = (left * values.sqrt())[:, :width]
        components = F.pad(components, (0, width - components.size(1)))
        return F.normalize(components @ torch.linalg.qr(torch.randn(width, width)).Q)

    def _rows(self, token: str, *, as_written: bool) -> list[int]:
        if token in RESERVED:
            return [self.vocabulary[_SPECIALS[token]]] if token in _SPECIALS else []
        text = (token.removesuffix(JOINER) or token).translate(_QUOTES)
        simple = simplify(text)
        forms = [text if as_written else traditional(text), text, simple]
        if not self.is_traditional:
            forms = [simple, text, traditional(text)]
        rows = []
        for characters in zip(*forms, token, strict=False):
            known = [self.vocabulary[c] for c in characters if c in self.vocabulary]
            lower = [self.vocabulary[c] for c in characters[0].lower() if c in self.vocabulary]
            rows += (known + lower)[:1]
        return rows
