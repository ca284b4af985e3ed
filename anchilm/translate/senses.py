"""Keep the senses that Traditional script tells apart, and a model's Simplified script does not.

A model may read 雲, a cloud or a name, as 云, "to say"; and 后, a queen, as "after". Such a
sentence is translated again, with a character that no model knows in that one's place. A queen
that it makes of 後, "later", is put right afterwards.
"""

import re
from collections.abc import Sequence

from anchilm.sentence import Sentence
from anchilm.text.characters import HAN, normalise
from anchilm.translate.faithful import Faithful, Outcome

_CLOUD, _QUEEN = "\U0003fffc", "\U0003fffd"  # unassigned, in the Han planes
_SIMPLIFIED = str.maketrans({_CLOUD: "云", _QUEEN: "后"})
_WRITTEN_QUEEN = re.compile("(?<![而然])后")
_TRANSLATED_QUEEN = re.compile("(?<![以之然此随最前年日月久])后(?![来面])")
# Before a length of time, no model takes it for the queen.
_WRITTEN_LATER = re.compile(f"(?<![{HAN}])後(?![一二三四五六七八九十百數旬]+[餘余]?[年歲月日])")
_CONSORT = re.compile("后|[皇太王]後")  # as a careless conversion writes her
_QUEEN_AS_SUBJECT = re.compile(f"(?<![{HAN}])[皇太王]后(?![的妃宫])")


def translate(faithful: Faithful, sentences: Sequence[Sentence]) -> list[Outcome]:
    outcomes = faithful.translate([normalise(sentence.source) for sentence in sentences])
    guarded = enumerate(map(_guarded, sentences, outcomes))
    again = {n: normalise(text) for n, text in guarded if text != sentences[n].source}
    for n, outcome in zip(again, faithful.translate(list(again.values())), strict=True):
        outcomes[n] = outcome._replace(text=outcome.text.translate(_SIMPLIFIED))
    return list(map(_with_later, sentences, outcomes))


def _with_later(sentence: Sentence, outcome: Outcome) -> Outcome:
    if not _WRITTEN_LATER.search(sentence.source) or _CONSORT.search(sentence.source):
        return outcome
    if outcome.text.count("后") > sentence.source.count("後"):  # she is from a word such as 中宮
        return outcome
    return outcome._replace(text=_QUEEN_AS_SUBJECT.sub("后来", outcome.text))


def _guarded(sentence: Sentence, outcome: Outcome) -> str:
    """Give the source, with a stand-in for each character whose sense the outcome has lost."""
    text = sentence.source if "云" in outcome.text else sentence.source.replace("雲", _CLOUD)
    if sentence.source_script == "traditional":
        guarded, queens = _WRITTEN_QUEEN.subn(_QUEEN, text)
        if queens > len(_TRANSLATED_QUEEN.findall(outcome.text)):
            return guarded
    return text
