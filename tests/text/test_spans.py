import pytest

from anchilm.text import spans


@pytest.mark.parametrize(
    ("source", "translation", "changed"),
    [
        ("建安十一年", "建安十二年", True),
        ("二十级", "二十五级", True),
        ("十二年", "二十二年", True),
        ("三百级", "三百万级", True),
        ("赐钱千万", "赐钱一万", True),
        ("廿三日", "三天", True),
        ("步卒三万，骑三万", "步兵三万，骑兵五万", True),
        ("居三年", "过了四年", True),
        ("五六人", "七八个人", True),
        ("再三请之", "一再请求他", False),
        ("三公巡天下", "三公巡视四方", False),
        ("银壹佰贰拾两", "银子二十两", True),
        ("银壹佰贰拾两", "银子一百二十两", False),
        ("廿三日", "二十三日", False),
        ("二百人", "两百人", False),
        ("百四人", "一百零四人", False),
        ("一百单八人", "一百零单八人", True),
        ("一百单八人", "一百零八人", False),
        ("三百有五篇", "三百五篇", True),
        ("千有二人", "一千二人", True),
        ("千有二人", "一千零二人", False),
        ("千有二百人", "一千二百人", False),
        ("三十有五", "三十五岁", False),
        ("金五十", "五十两黄金", False),
        ("十万余众", "十多万人", False),
        ("万一不胜", "如果不胜", False),
    ],
)
def test_changed_numbers(source, translation, changed):
    assert bool(spans.changed_numbers(source, translation)) == changed


@pytest.mark.parametrize("title", ["《史记》", "《读《史记》札记》", "〈学而〉"])
def test_a_title_is_hidden_whole(title):
    assert spans.unwritable(f"著{title}三卷", lambda _: True) == [(2, len(title))]


@pytest.mark.parametrize(
    ("source", "translation", "lost"),
    [
        ("正月晦日，宴。", "正月初一，设宴。", ["晦"]),
        ("八月既望，至。", "八月十五日，到达。", ["既望"]),
        ("八月既望，至。", "八月十六日，到达。", []),
        ("既望，至。", "十五日，到达。", ["既望"]),
        ("晦，至。", "初一，到达。", ["晦"]),
        ("正月朔，至。", "正月二十一日，到达。", ["朔"]),
        ("八月朔，至。", "八月初一，到达。", []),
        ("八月辛巳，至。", "八月初四，到达。", ["辛巳"]),
        ("明日，至。", "第二日，到达。", []),
    ],
)
def test_changed_dates(source, translation, lost):
    assert [source[start:end] for start, end in spans.changed_dates(source, translation)] == lost


@pytest.mark.parametrize(
    ("source", "translation", "lost"),
    [
        ("斩八万级，虏三千余人", "斩首八万多人，俘虏三千多人", ["八万"]),
        ("虏三千余人", "俘虏三千人", ["三千余"]),
        ("十万余众", "十多万人", []),
        ("七十里有余", "七十多里", []),
        ("斩三千，余众降", "杀三千人，其余的投降", []),
        ("六月丙寅晦，还宫", "六月丙寅，回宫", ["丙寅晦"]),
        ("九月晦，大雨", "九月，下大雨", ["晦"]),
        ("九月晦，大雨", "九月的最后一天，下大雨", []),
        ("六月既望，大雨", "六月望日，下大雨", ["既望"]),
        ("六月朔，日食", "六月初一，日食", []),
        ("三月望祭山川", "三月遥祭山川", []),
        ("雷电大雨，晦", "雷电大雨，天昏地暗", []),
        ("甲子望祭山川", "甲子，遥祭山川", []),
    ],
)
def test_blurred(source, translation, lost):
    assert [source[start:end] for start, end in spans.blurred(source, translation)] == lost


@pytest.mark.parametrize(
    ("text", "hidden"),
    [
        ("见《汉书》卷九十四上。", ["汉书", "卷九十四上"]),
        ("《史记》卷一至卷五皆本纪", ["史记", "卷一至卷五"]),
        ("卷三十二云", ["卷三十二"]),
        ("卷三军而趋", []),
        ("《汉书》卷二上之", ["汉书", "卷二"]),
        ("读《易》与《史记，叹", ["易", "《"]),
        ("记》，叹", ["》"]),
    ],
)
def test_a_volume_and_a_lone_title_mark_are_hidden(text, hidden):
    assert [text[start:end] for start, end in spans.unwritable(text, lambda _: True)] == hidden
