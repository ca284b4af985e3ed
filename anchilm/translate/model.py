"""What translation needs of a model, and the encoder-decoder that provides it."""

from collections.abc import Sequence
from typing import Literal, Protocol

from anchilm.text.codec import Codec
from anchilm.text.spans import PLACEHOLDERS
from anchilm.translate.draft import Draft
from anchilm.translate.runtime import Runtime

LONGEST = 48  # characters that an encoder-decoder is given at once
WIDE_BEAM = 5

Attempt = Literal["first", "guarded", "wide"]  # then with more placeholders, then a wider search
Proposal = tuple[str, float]  # masked Simplified text, and the mean log-probability of its tokens


class Model(Protocol):
    longest: int  # characters that it takes at once
    placeholders: int  # that it can carry in one piece
    copied: frozenset[str]  # characters, and pairs of them, that a translation must keep
    copied_in_names: frozenset[str]  # characters that it must keep after a surname
    appetite: int  # sentences that keep it busy; it may be given several such shares at once

    def knows(self, character: str) -> bool: ...

    def propose(self, drafts: Sequence[Draft], attempt: Attempt) -> list[list[Proposal]]:
        """Translate each draft's masked text, best first."""
        ...


class EncoderDecoder:
    def __init__(self, codec: Codec, runtime: Runtime, *, beam: int, positions: int) -> None:
        self._codec, self._runtime, self._beam = codec, runtime, beam
        self._positions = positions
        self.longest = max(2, min(LONGEST, positions // 2))
        self.placeholders = len(PLACEHOLDERS) if codec.has_placeholders else 0
        self.copied = codec.settings.kept()
        self.copied_in_names = frozenset(codec.settings.copied_in_names)
        self.appetite = runtime.appetite

    def knows(self, character: str) -> bool:
        return self._codec.knows(character)

    def propose(self, drafts: Sequence[Draft], attempt: Attempt) -> list[list[Proposal]]:
        if attempt == "wide" and self._beam >= WIDE_BEAM:  # the earlier searches were as wide
            return [[] for _ in drafts]
        beam = WIDE_BEAM if attempt == "wide" else self._beam
        sources = [self._codec.encode(draft.masked, "source") for draft in drafts]
        # A beam's runners-up cost nothing, and often pass the checks that the best one fails.
        results = self._runtime.decode(
            sources,
            beam=beam,
            positions=self._positions,
            hypotheses=beam,
            shortlist=self._beam < WIDE_BEAM,
        )
        return [
            [(self._codec.decode(tokens), score) for tokens, score in found] for found in results
        ]
