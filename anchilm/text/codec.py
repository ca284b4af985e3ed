"""Normalised text to a model's tokens and back."""

import functools
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from anchilm.text.characters import in_twos
from anchilm.text.script import Script, simplify, traditional
from anchilm.text.spans import PLACEHOLDERS
from anchilm.text.subwords import JOINER, Subwords
from anchilm.text.words import cutter

Side = Literal["source", "target"]

BOS, PAD, EOS, UNK = SPECIALS = ("<s>", "<pad>", "</s>", "<unk>")  # in fairseq's order
MASK = "<mask>"
SENTINELS = tuple(f"<span{number}>" for number in range(64))
PLACEHOLDER_TOKENS = tuple(f"<copy{number}>" for number in range(len(PLACEHOLDERS)))
RESERVED = (*SPECIALS, MASK, *SENTINELS, *PLACEHOLDER_TOKENS)
UNKNOWN = "\ufffd"  # how a token that spells no text is written

_TO_TOKEN = dict(zip(PLACEHOLDERS, PLACEHOLDER_TOKENS, strict=True))
_TO_TEXT = dict.fromkeys(RESERVED, UNKNOWN) | {token: text for text, token in _TO_TOKEN.items()}


@dataclass(frozen=True, kw_only=True)
class TextSettings:
    """How a model's text is cut. Data folders, checkpoints and model folders each carry these."""

    script: Script = "simplified"  # the script of the tokens
    source_words: str = "jiayan"  # one of CUTTERS
    target_words: str = "jieba"
    merges: list[str] = field(default_factory=list)  # BPE merges, most frequent first
    kenlm: str | None = None  # the path of the language model for jiayan's HMM
    copied: str = ""  # characters that a translation must keep, since the training targets do
    copied_pairs: str = ""  # likewise, runs of two characters, most of them in names; with no gaps
    copied_in_names: str = ""  # characters that it must keep where they follow a surname

    def kept(self) -> frozenset[str]:
        """List the characters and pairs of characters that a translation must keep."""
        return frozenset([*self.copied, *in_twos(self.copied_pairs)])

    def words(self, text: str, side: Side) -> list[str]:
        """Cut normalised text into words of the working script."""
        text = text.replace(" ", "")
        name = self.source_words if side == "source" else self.target_words
        words = cutter(name, self.kenlm)(text)
        if self.script == "simplified":
            return words
        converted = iter(traditional(text))
        return ["".join([next(converted) for _ in word]) for word in words]


class Codec:
    """Text settings and a vocabulary: all that lies between text and a model."""

    def __init__(self, settings: TextSettings, tokens: Sequence[str]) -> None:
        self.settings = settings
        self.tokens = list(tokens)
        self.index = {token: number for number, token in enumerate(tokens)}
        self.has_placeholders = PLACEHOLDER_TOKENS[0] in self.index
        self.knows = functools.cache(self._knows)
        self._subwords = Subwords(settings.merges) if settings.merges else None
        self._text = {token: _TO_TEXT.get(token) or _spelling(token) for token in tokens}

    def __reduce__(self) -> tuple[type, tuple[TextSettings, list[str]]]:
        return Codec, (self.settings, self.tokens)

    def _knows(self, character: str) -> bool:
        """Say whether the model can both read and write a character of normalised text."""
        tokens = self.encode(character, "source")
        return character not in _TO_TOKEN and self.decode(tokens) == character != UNKNOWN

    def encode(self, text: str, side: Side) -> list[str]:
        return self._encode_words(self.settings.words(text, side))

    def encode_many(
        self, sentences: Iterable[Sequence[str]], dropout: float, seed: str
    ) -> list[list[str]]:
        """Encode sentences of words under BPE-dropout. The cuts depend on `seed` alone."""
        state = random.getstate()
        random.seed(seed)
        try:
            return [self._encode_words(words, dropout) for words in sentences]
        finally:
            random.setstate(state)

    def _encode_words(self, words: Sequence[str], dropout: float = 0.0) -> list[str]:
        pieces = self._subwords.split(words, dropout) if self._subwords else words
        tokens = []
        for piece in pieces:
            if piece in self.index:
                tokens.append(piece)
            else:
                tokens += self._longest_matches(piece)
        return tokens

    def _longest_matches(self, piece: str) -> list[str]:
        """Spell a piece that the vocabulary lacks, with the longest tokens that it has."""
        if piece in _TO_TOKEN:
            return [_TO_TOKEN[piece] if self.has_placeholders else UNK]
        tokens, text, inner = [], _spelling(piece), _spelling(piece) != piece
        while text:
            token, size = UNK, 1
            for end in range(len(text), 0, -1):
                forms = [text[:end] + JOINER, text[:end]]
                if end == len(text) and not inner:
                    forms.reverse()
                if end == 1 and self.settings.script == "traditional":
                    forms.append(traditional(simplify(text[0])))
                if known := [form for form in forms if form in self.index]:
                    token, size = known[0], end
                    break
            tokens.append(token)
            text = text[size:]
        return tokens

    def decode(self, tokens: Iterable[str]) -> str:
        """Join tokens into Simplified text."""
        text = "".join([self._text.get(token, UNKNOWN) for token in tokens])
        return text if self.settings.script == "simplified" else simplify(text)


def _spelling(token: str) -> str:
    return token.removesuffix(JOINER) or token
