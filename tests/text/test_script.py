import pytest
from hypothesis import given
from hypothesis import strategies as st

from anchilm.text.characters import normalise
from anchilm.text.script import simplify, traditional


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
        ("李承乾肉袒，陰乾陽坤", "李承乾肉袒，阴乾阳坤"),
        ("王徵字良甫，徵對曰", "王徵字良甫，徵对曰"),
        ("角、徵、羽", "角、徵、羽"),
        ("魏徴諌，徴兵", "魏徵谏，征兵"),
        ("魏徴\U000e0100", "魏徴\U000e0100"),
        ("亁元，乹坤", "乾元，乾坤"),
        ("魏徵兵於趙，休徵曰肅", "魏征兵于赵，休征曰肃"),
        ("遣張徵，以王徵為令", "遣张徵，以王徵为令"),
        ("王徵之，劉徵發民", "王征之，刘征发民"),
        ("楊乾糧盡，齎乾糧", "杨乾粮尽，赍干粮"),
        ("麴義", "麴义"),
        ("百馀人", "百余人"),
    ],
)
def test_simplify(text, expected):
    assert simplify(text) == expected


@given(st.text(st.characters() | st.sampled_from("乾徵後髮𠀾\0\ud800")))
def test_conversion_keeps_every_character_in_its_place(text):
    assert len(simplify(text)) == len(traditional(text)) == len(text)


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
