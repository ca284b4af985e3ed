"""Translate so that nothing is lost, whatever the model does.

Every output is checked. One that fails is redone with what it lost behind placeholders; then with a
wider beam; then in smaller parts; and a part that cannot be cut further stands as written.
"""

import itertools
import re
from collections.abc import Sequence
from typing import NamedTuple

from anchilm.cores import in_threads
from anchilm.text import spans
from anchilm.text.characters import CLOSERS, OPENERS, has_han
from anchilm.text.guesses import guessed_titles, without_guesses
from anchilm.text.marks import HEADING
from anchilm.text.rulers import DYNASTY
from anchilm.text.sentences import clauses
from anchilm.text.spans import Span
from anchilm.translate import checks
from anchilm.translate.draft import Draft
from anchilm.translate.model import Attempt, Model

_AT_MARKS = re.compile(f'(?=[{OPENERS}("])|(?<=[{CLOSERS})])')
# A model would make a sentence of a heading, or of the dynasty in a byline.
_LABEL = re.compile(f"[【〔〖［（]?(?:{HEADING.pattern}|{DYNASTY})[】〕〗］）]?")
_NOTED_LABEL = re.compile(f"(?:{HEADING.pattern})（[^，。]+）$")  # goes straight to its parts
_SHARES_AT_ONCE = 3


class Outcome(NamedTuple):
    text: str
    score: float = 0.0  # mean log-probability
    size: int = 0  # the characters that the score is a mean over
    fallback: bool = False


class Faithful:
    def __init__(self, model: Model) -> None:
        self._model = model

    def translate(self, texts: Sequence[str]) -> list[Outcome]:
        """Translate normalised sentences. One share is checked while the model has another."""
        distinct, size = sorted(dict.fromkeys(texts), key=len, reverse=True), self._model.appetite
        shares = [distinct[start : start + size] for start in range(0, len(distinct), size)]
        outcomes = itertools.chain(*in_threads(self._translate, shares, _SHARES_AT_ONCE))
        done = dict(zip(distinct, outcomes, strict=True))
        return [done[text] for text in texts]

    def _translate(self, texts: Sequence[str]) -> list[Outcome]:
        done: dict[str, Outcome] = {}
        drafts = []
        for text in dict.fromkeys(texts):
            draft = Draft(text, self._model.knows)
            shown = spans.replace(draft.core, draft.spans, itertools.repeat(""))
            if has_han(shown) and not _LABEL.fullmatch(text):
                drafts.append(draft)
            else:
                done[text] = Outcome(text)
        lost: dict[str, list[Span]] = {}
        whole = [draft for draft in drafts if not _NOTED_LABEL.match(draft.text)]
        self._attempt(whole, done, lost, "first")
        failed = [self._guarded(draft, lost) for draft in whole if draft.text not in done]
        if self._model.placeholders:
            self._attempt([draft for draft in failed if draft.text in lost], done, lost, "guarded")
        self._attempt([draft for draft in failed if draft.text not in done], done, lost, "wide")
        self._in_parts([draft for draft in drafts if draft.text not in done], done, lost)
        return [done[text] for text in texts]

    def _guarded(self, draft: Draft, lost: dict[str, list[Span]]) -> Draft:
        if self._model.placeholders and lost.get(draft.text):
            return Draft(draft.text, self._model.knows, lost[draft.text])
        return draft

    def _fits(self, draft: Draft) -> bool:
        return (
            len(draft.masked) <= self._model.longest
            and len(draft.spans) <= self._model.placeholders
        )

    def _attempt(
        self,
        drafts: list[Draft],
        done: dict[str, Outcome],
        lost: dict[str, list[Span]],
        attempt: Attempt,
    ) -> None:
        drafts = list(filter(self._fits, drafts))
        for draft, proposals in zip(drafts, self._model.propose(drafts, attempt), strict=True):
            for output, score in proposals:
                if outcome := self._accept(draft, output, score, lost):
                    done[draft.text] = outcome
                    break

    def _accept(
        self, draft: Draft, output: str, score: float, lost: dict[str, list[Span]]
    ) -> Outcome | None:
        core = draft.restore(output)
        # What is lost comes first, since a name that the model cannot write is what breaks it.
        if missing := checks.missing(draft.core, core or draft.unmasked(output), self._model):
            lost.setdefault(draft.text, missing)
            return None
        if (
            not core
            or checks.is_broken(draft.masked, output)
            or checks.garbles_name(draft.core, core)
        ):
            return None
        core = without_guesses(draft.core, core)
        if guessed_titles(draft.core, core):
            return None
        return Outcome(draft.whole(core, output), score, len(draft.masked))

    def _in_parts(
        self, drafts: list[Draft], done: dict[str, Outcome], lost: dict[str, list[Span]]
    ) -> None:
        cut = [(draft, self._parts(draft, lost.get(draft.text, []))) for draft in drafts]
        wanted = [text for _, parts in cut for text, as_written in parts if not as_written]
        results = iter(self._translate(wanted) if wanted else [])
        for draft, parts in cut:
            if not parts:
                done[draft.text] = Outcome(draft.text, size=len(draft.core), fallback=True)
                continue
            outcomes = [
                Outcome(text) if as_written else next(results) for text, as_written in parts
            ]
            size = sum(outcome.size for outcome in outcomes)
            done[draft.text] = Outcome(
                draft.lead + "".join(outcome.text for outcome in outcomes) + draft.trail,
                sum(outcome.score * outcome.size for outcome in outcomes) / max(size, 1),
                size,
                any(outcome.fallback for outcome in outcomes),
            )

    def _parts(self, draft: Draft, lost: list[Span]) -> list[tuple[str, bool]]:
        """Cut a draft into shorter parts, each with whether it stands as written; or give none."""
        core, ending = draft.core, draft.ending
        for pieces in (clauses(core, self._model.longest), _outside(draft, _AT_MARKS)):
            if len(pieces) > 1:
                return [(piece, False) for piece in [*pieces[:-1], pieces[-1] + ending]]
        if (
            len(draft.masked) > self._model.longest
            or len(draft.spans) > self._model.placeholders > 0
        ):
            middle = len(core) // 2
            middle = next((end for start, end in draft.spans if start < middle < end), middle)
            if middle < len(core):
                return [(core[:middle], False), (core[middle:] + ending, False)]
        titles = [match.span() for match in spans.TITLE.finditer(core)]
        if kept := spans.merge([*draft.spans, *titles, *lost]):
            edges = itertools.pairwise([0, *itertools.chain(*kept), len(core)])
            parts = [(core[a:b], number % 2 == 1) for number, (a, b) in enumerate(edges) if a < b]
            return [*parts, (ending, True)]
        return []


def _outside(draft: Draft, pattern: re.Pattern[str]) -> list[str]:
    """Cut the core where the pattern matches, but never inside a protected span."""
    inside = {place for start, end in draft.spans for place in range(start + 1, end)}
    cuts = {match.start() for match in pattern.finditer(draft.core)} - inside
    return [draft.core[a:b] for a, b in itertools.pairwise(sorted({0, *cuts, len(draft.core)}))]
