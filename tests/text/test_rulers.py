import pytest
from hypothesis import given
from hypothesis import strategies as st

from anchilm.text.rulers import given_names, without_guessed_rulers


@pytest.mark.parametrize(
    ("source", "guessed", "plain"),
    [
        ("上问之。", "唐太宗问他。", "皇帝问他。"),
        ("帝曰：可。", "黄帝说：可以。", "皇帝说：可以。"),
        ("诏免之。", "后周世宗皇帝下诏免去。", "皇帝下诏免去。"),
        ("后帝悔之。", "以后汉武帝后悔了。", "以后皇帝后悔了。"),
        ("世祖即位。", "光武帝即位。", "世祖即位。"),
        ("上思太宗。", "高宗想念太宗。", "皇帝想念太宗。"),
        ("齐侯伐我。", "齐景公攻打我国。", "齐侯攻打我国。"),
        ("王怒。", "楚王发怒。", "大王发怒。"),
        ("公曰：善。", "桓公说：好。", "公说：好。"),
    ],
)
def test_a_guessed_name_goes(source, guessed, plain):
    assert without_guessed_rulers(source, guessed) == plain


@pytest.mark.parametrize(
    ("source", "translation"),
    [
        ("太宗问之。", "唐太宗问他。"),
        ("魏武征吴。", "魏武帝征讨吴国。"),
        ("贞观三年。", "唐太宗贞观三年。"),
        ("修历世之庙。", "修缮历代宗庙。"),
        ("五世祖也。", "是五世祖。"),
        ("遂就霸图。", "于是完成帝业。"),
        ("使人说楚，王许之。", "派人游说，楚王答应了。"),
        ("讨王敦，克之。", "平定王敦。"),
        ("以兵守王宫。", "率兵守卫王宫。"),
        ("不逾王法。", "不超越王法。"),
        ("王曰：善。", "王说：好。"),
        ("颛顼与帝喾皆圣。", "颛顼和帝喾都是圣人。"),
        ("显亲扬名。", "光宗耀祖，扬名后世。"),
        ("祀其先。", "祭祀他的高祖。"),
        ("轩辕战于涿鹿。", "黄帝在涿鹿作战。"),
    ],
)
def test_a_name_that_the_source_gives_and_ordinary_words_stay(source, translation):
    assert without_guessed_rulers(source, translation) == translation


@given(st.text("上帝王公太宗高祖汉武齐景侯说，"))
def test_a_source_is_true_to_itself(text):
    assert without_guessed_rulers(text, text) == text


@pytest.mark.parametrize(
    ("source", "translation", "titles"),
    [
        ("太子即位。", "太子李世民即位。", ["太子"]),
        ("齐主如晋阳。", "北齐国主拓跋嗣前往晋阳。", ["齐主"]),
        ("太子弘薨。", "太子李弘去世。", []),
        ("上悦。", "皇上高兴。", []),
        ("太子言之。", "太子陈述此事。", []),
    ],
)
def test_a_personal_name_that_the_source_lacks_is_found(source, translation, titles):
    assert [source[start:end] for start, end in given_names(source, translation)] == titles
