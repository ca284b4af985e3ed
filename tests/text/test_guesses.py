import pytest
from hypothesis import given
from hypothesis import strategies as st

from anchilm.text.guesses import without_guesses


@pytest.mark.parametrize(
    ("source", "guessed", "plain"),
    [
        ("曰：何谓也？", "孟子说：什么意思？", "说：什么意思？"),
        ("对曰：不可。", "公孙丑回答说：不行。", "回答说：不行。"),
        ("曰：孟子何如？", "孟子说：孟子怎样？", "说：孟子怎样？"),
        ("曰：何如？", "万章又问道：怎样？", "又问道：怎样？"),
        ("大使一人，副使一人", "大使一人，从九品，副使一人，正七品", "大使一人，副使一人"),
        ("秦王世民北济河", "前秦王世民北渡黄河", "秦王世民北渡黄河"),
        ("其后魏主南侵", "后来北魏国主南侵", "后来魏国主南侵"),
        ("后秦遣使，秦人悦", "后秦派使者，前秦人高兴", "后秦派使者，秦人高兴"),
        ("十三年，御史劾之", "贞观十三年，御史弹劾他", "十三年，御史弹劾他"),
        ("归，元年春卒", "回来，宋太平兴国元年春去世", "回来，元年春去世"),
        ("弼被创", "贺若弼受伤", "弼受伤"),
        ("帝召约，问朔", "皇帝召见沈约，询问东方朔", "皇帝召见约，询问朔"),
        ("魏人追梁兵", "北魏军队追击后梁军", "魏军队追击梁军"),
        ("书曰：民惟邦本。", "《春秋》说：民是国本。", "《书》说：民是国本。"),
    ],
)
def test_a_guessed_speaker_title_dynasty_or_rank_goes(source, guessed, plain):
    assert without_guesses(source, guessed) == plain


@pytest.mark.parametrize(
    ("source", "translation"),
    [
        ("子曰：善。", "孔子说：好。"),
        ("对曰：不可。", "回答说：不行。"),
        ("对曰：不可。", "他回答说：不行。"),
        ("曰：善。", "他说：好。"),
        ("曰：善。", "他又说：好。"),
        ("曰：张良曰：不可。", "张良说：不行。"),
        ("大使一人，秩从九品", "大使一人，从九品"),
        ("昔燕人至", "从前燕国人来到"),
        ("既而秦兵至", "之后秦军来到"),
        ("后魏置", "北魏设置"),
        ("至陈州", "到了河南陈州"),
        ("既卒，赵熹代之", "死后赵熹接替他"),
        ("贞观初至，三年卒", "贞观初年来到，贞观三年去世"),
        ("三年，卒", "在位三年，去世"),
        ("贺若弼至，弼曰", "贺若弼来到，贺若弼说"),
        ("高后崩", "吕后去世"),
        ("高祖起", "刘邦起兵"),
        ("献驼三百", "进献骆驼三百头"),
        ("焚其郛门", "烧了外郭门"),
        ("秦既灭，汉兴", "秦灭亡后汉朝兴起"),
        ("据两汉之制", "根据东西汉的制度"),
        ("北有燕", "北燕国"),
        ("曰仁，曰义。", "叫做仁，叫做义。"),
        ("书曰：民惟邦本。", "《尚书》说：民是国本。"),
    ],
)
def test_what_the_source_gives_stays(source, translation):
    assert without_guesses(source, translation) == translation


@given(st.lists(st.sampled_from([*"对曰问又说：书王前北秦魏", "《易》"])).map("".join))
def test_a_source_is_true_to_itself(text):
    assert without_guesses(text, text) == text
