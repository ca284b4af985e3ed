import pytest
from hypothesis import given
from hypothesis import strategies as st

from anchilm.text.omissions import miscounts_refrain, omits


@pytest.mark.parametrize(
    ("source", "output", "omitted"),
    [
        ("一时鸣鼓，尘埃张天，敌军大溃。", "同时击鼓，敌军大败。", True),
        ("一时鸣鼓，尘埃张天，敌军大溃。", "同时击鼓，尘土飞扬使敌军大败。", False),
        ("一时鸣鼓，尘埃张天，敌军大溃。", "同时击鼓，灰土蔽日，敌军大败。", False),
        ("诸将相结；渊亦遣使通于欢所。", "众将互相勾结。", True),
        ("怀之以德，而震之以威，乃定。", "用德行来威胁他，才平定。", True),
        ("处里为下陈，处师为下通，谓之役夫。", "处里是下陈，叫做役夫。", True),
        ("须臾，有老翁至。", "不一会儿有个老翁来了。", False),
    ],
)
def test_a_clause_is_omitted_only_if_it_leaves_neither_a_trace_nor_a_clause(
    source, output, omitted
):
    assert omits(source, output) == omitted


@given(st.text("王司马令丞，、。"))
def test_joining_clauses_omits_nothing(text):
    assert not omits(text, text.replace("，", ""))


@pytest.mark.parametrize(
    ("source", "output", "miscounted"),
    [
        ("不可，不可，不可！", "不行，不行，不可以，不可以！", True),
        ("来，来，来，来。", "来了，来了。", True),
        ("不可，不可，不可！", "不行，不行，不可以！", False),
        ("丞三人，令一人，丞三人。", "丞三人，令一人，另外，丞三人。", False),
    ],
)
def test_a_refrain_keeps_its_count(source, output, miscounted):
    assert miscounts_refrain(source, output) == miscounted
