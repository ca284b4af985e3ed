"""The result of translating one sentence."""

from collections.abc import Sequence
from dataclasses import dataclass

from anchilm.text.script import Script
from anchilm.text.spans import replace

DOUBTFUL_BELOW = 0.5  # about a tenth of the validation sentences, for the built-in model


@dataclass(frozen=True, kw_only=True, slots=True)
class Sentence:
    source: str
    start: int  # where it lies in the text that it was cut from
    end: int
    source_script: Script = "simplified"  # judged from that whole text, or its document
    machine_punctuated: bool = False  # `source` has marks that the text itself lacks
    translation: str = ""
    confidence: float = 1.0  # the geometric mean of its tokens' probabilities, from 0 to 1
    fallback: bool = False  # some or all of it could not be translated, and stands as written

    @property
    def doubtful(self) -> bool:
        return self.fallback or self.confidence < DOUBTFUL_BELOW


def joined(text: str, sentences: Sequence[Sentence]) -> str:
    """Put each translation in its sentence's place, keeping the white space between them."""
    return replace(text, [(s.start, s.end) for s in sentences], (s.translation for s in sentences))
