import pytest
from hypothesis import given
from hypothesis import strategies as st

from anchilm.text.repeats import repeats


@pytest.mark.parametrize(
    ("source", "output", "repeated"),
    [
        ("免江西、山西、陕西税粮。", "免除江西、山西、陕西、陕西的税粮。", True),
        ("有民运，有京运，有盐引。", "有民运，有京运，有盐引，有京运。", True),
        ("俨东平王，仁固北平王。", "俨为东平王，仁固为北平王，仁固为北平王。", True),
        ("丞三人，令一人，丞三人。", "丞三人，令一人，丞三人。", False),
        ("招曰：无惧无惧，某也。", "招呼说：不要怕，不要怕，是我。", False),
        ("既而雨，已而霁。", "不久，下了雨，不久，天晴了。", False),
        ("持犀盾、犀橹。", "拿着犀盾和犀盾。", True),
        ("大国攻大国。", "交战的是大国和大国。", False),
        ("葬父及祖。", "安葬父亲和父亲的父亲。", False),
        ("立壁二十四所。", "建立二十四处壁垒二十四处。", True),
        ("赐二人各五百。", "赐给一人五百，另一人五百。", False),
        ("步五百，骑五百。", "步兵五百，骑兵五百。", False),
        ("广六里，袤九里。", "宽六里，长六里，长九里。", True),
        ("百之七，千之九。", "百分之七，千分之七。", True),
        ("广六里，袤六里。", "宽六里，长六里。", False),
        ("斩斩斩。", "杀杀杀杀杀。", True),
        ("斩斩斩。", "杀杀杀。", False),
        ("建三法司。", "建立三司司。", True),
        ("今之在官者", "现在在官位的人", False),
        ("受业太学", "在太学学习", False),
        ("其弟常至。", "他的弟弟常常来。", False),
        ("攻胡，胡降。", "攻打胡胡投降。", False),
    ],
)
def test_a_clause_number_or_character_is_repeated_only_if_the_source_repeats(
    source, output, repeated
):
    assert repeats(source, output) == repeated


@given(st.text("王司马令丞，、。"))
def test_a_copy_repeats_nothing(text):
    assert not repeats(text, text)
