from types import SimpleNamespace

import pytest

from anchilm.sentence import Sentence
from anchilm.translate import senses
from anchilm.translate.faithful import Outcome


@pytest.mark.parametrize(
    ("source", "written", "expected"),
    [
        ("後生一子。", "皇后生了一个儿子。", "后来生了一个儿子。"),
        ("後，中宮不悅。", "后来，皇后不高兴。", "后来，皇后不高兴。"),
        ("後數日，中宮有疾。", "过了几天，皇后有病。", "过了几天，皇后有病。"),
    ],
)
def test_only_a_queen_that_is_made_of_later_is_put_right(source, written, expected):
    model = SimpleNamespace(translate=lambda texts: [Outcome(written) for _ in texts])
    sentence = Sentence(source=source, start=0, end=len(source), source_script="traditional")
    assert [outcome.text for outcome in senses.translate(model, [sentence])] == [expected]
