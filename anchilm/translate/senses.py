"""Keep the senses that Traditional script tells apart, and a model's Simplified script does not.

A model may read 雲, a cloud or a name, as 云, "to say"; 后, a queen, as "after"; and the surname 余
as "the rest". Such a sentence is translated again, with a character that no model knows in that
one's place. One in which it makes a queen of 後, "later", is given a plainer word.
"""

import re
from collections.abc import Sequence

from anchilm.sentence import Sentence
from anchilm.text.characters import HAN, SELECTORS, normalise
from anchilm.translate.faithful import Faithful, Outcome

_YU, _CLOUD, _QUEEN = "\U0003fffb", "\U0003fffc", "\U0003fffd"  # unassigned, in the Han planes
_SIMPLIFIED = str.maketrans({_YU: "余", _CLOUD: "云", _QUEEN: "后"})
_WRITTEN_CLOUD = re.compile(f"雲(?![{SELECTORS}])")  # with a selector, it is hidden already
_WRITTEN_YU = re.compile(f"(?<![{HAN}])余(?=[{HAN}])(?![皆悉盡俱勿並各如同眾人者黨軍兵])")
_REST = re.compile("其[余他]|剩[余下]|余下")
_WRITTEN_QUEEN = re.compile("(?<![而然])后")
_TRANSLATED_QUEEN = re.compile("(?<![以之然此随最前年日月久])后(?![来面])")
# Before a length of time, or in a word such as 後宮, no model takes it for the queen.
_WRITTEN_LATER = re.compile(
    f"(?<![{HAN}])後(?![一二三四五六七八九十百數旬]+[餘余]?[年歲月日]|[宮庭苑軍世人主者來漢魏周唐母妻])"
    f"(?![{SELECTORS}])，?"
)
_SECOND_WIFE = re.compile("(?<![皇太王])後([母妻])")
_CARELESS = re.compile("[皇太王]後")  # a conversion that writes the queen as "later"
_CONSORT = re.compile("[皇太王]后")
_QUEEN_AS_SUBJECT = re.compile(f"(?<![{HAN}]){_CONSORT.pattern}(?![的妃宫])")


def translate(faithful: Faithful, sentences: Sequence[Sentence]) -> list[Outcome]:
    outcomes = faithful.translate([normalise(sentence.source) for sentence in sentences])
    guarded = enumerate(map(_guarded, sentences, outcomes))
    again = {n: normalise(text) for n, text in guarded if text != sentences[n].source}
    for n, outcome in zip(again, faithful.translate(list(again.values())), strict=True):
        outcomes[n] = outcome._replace(text=outcome.text.translate(_SIMPLIFIED))
    return outcomes


def _guarded(sentence: Sentence, outcome: Outcome) -> str:
    """Give the source, with a stand-in for each character whose sense the outcome has lost."""
    text = sentence.source if "云" in outcome.text else _WRITTEN_CLOUD.sub(_CLOUD, sentence.source)
    if _adds_queen(text, outcome.text):
        text = _WRITTEN_LATER.sub("此後，", text)
    if "皇后" in outcome.text:
        text = _SECOND_WIFE.sub(lambda word: "繼母" if word[1] == "母" else "繼室", text)
    if sentence.source_script == "traditional":
        if len(_REST.findall(outcome.text)) > sum(map(text.count, "餘馀他")):
            text = _WRITTEN_YU.sub(_YU, text)
        guarded, queens = _WRITTEN_QUEEN.subn(_QUEEN, text)
        if queens > len(_TRANSLATED_QUEEN.findall(outcome.text)):
            return guarded
    return text


def _adds_queen(source: str, translation: str) -> bool:
    if not _QUEEN_AS_SUBJECT.search(translation) or _CARELESS.search(source):
        return False
    return len(_CONSORT.findall(translation)) > source.count("后")
