import pytest
from hypothesis import given
from hypothesis import strategies as st

from anchilm.text.characters import normalise
from anchilm.text.script import script_of, simplify, traditional, traditional_like


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("學而時習之", "学而时习之"),
        ("乾，元亨", "乾，元亨"),
        ("乾安縣", "乾安县"),
        ("天氣乾燥", "天气干燥"),
        ("辛未乾寧宮災，墨未乾", "辛未乾宁宫灾，墨未干"),
        ("山陰乾明寺", "山阴乾明寺"),
        ("周顗", "周顗"),
        ("隂扵徳爲", "阴于德为"),
        ("魏徵徵兵", "魏徵征兵"),
        ("龍\U000e0101龍", "龍\U000e0101龙"),
        ("百馀人", "百余人"),
    ],
)
def test_simplify(text, expected):
    assert simplify(text) == expected


@given(st.text(st.characters() | st.sampled_from("乾徵後髮𠀾\0\ud800")))
def test_conversion_keeps_every_character_in_its_place(text):
    assert len(simplify(text)) == len(traditional(text)) == len(text)


@pytest.mark.parametrize(
    ("source", "translation", "expected"),
    [
        ("立其女為后。", "之后立他的女儿为后。", "之後立他的女兒為后。"),
        ("余靖上書。", "余靖上书，其余的人不听。", "余靖上書，其餘的人不聽。"),
        ("余靖上书。", "余靖上书。", "余靖上書。"),
        ("是年余靖卒。", "这年余靖去世。", "這年余靖去世。"),
        ("斩首百余级。", "斩首百余级。", "斬首百餘級。"),
        ("封于后土。", "封在后土。", "封在后土。"),
        ("其后十年。", "此后十年。", "此後十年。"),
        ("以众攻之。", "因为众人攻打他。", "因為眾人攻打他。"),
        ("范升言，群臣咸服。", "范升说了规范，群臣咸服。", "范升說了規範，群臣咸服。"),
        ("赐米三斗。", "赐给米三斗。", "賜給米三斗。"),
        ("干宝有才干。", "干宝有才干。", "干寶有才幹。"),
        ("李冲守要冲。", "李冲守卫要冲。", "李沖守衛要衝。"),
        ("纵马冲阵。", "放马冲阵。", "放馬衝陣。"),
        ("趙雲云：", "赵云说：", "趙雲說："),
    ],
)
def test_traditional_output_follows_the_source(source, translation, expected):
    assert traditional_like(translation, source, script_of(source)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("王問曰:汝何人也?齊人也.", "王问曰：汝何人也？齐人也。"),
        ("曰「善」", "曰“善”"),
        ("率3.14，見&KR0008;也", "率3.14，见&KR0008;也"),
    ],
)
def test_normalise(text, expected):
    assert normalise(text) == expected
