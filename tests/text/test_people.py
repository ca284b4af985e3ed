import pytest
from hypothesis import given
from hypothesis import strategies as st

from anchilm.text.names import changed_lists, guessed_given_names, halved, lost_introductions
from anchilm.text.rolls import changed_rolls


@pytest.mark.parametrize(
    ("source", "translation", "lost"),
    [
        ("文同，字与可，梓潼人", "文同，字给可，梓潼人", ["与可"]),
        ("盖宽饶字次公", "原宽饶，字次公", ["盖宽饶"]),
        ("石洪者，字浚川", "石头洪，字浚川", ["石洪"]),
        ("昌弟孚，字秀和", "昌的弟弟孚，字秀和", []),
        ("昌弟孚，字秀和", "昌的弟弟，字秀和", ["孚"]),
        ("魏周宣，字孔和", "魏朝的周宣，字孔和", []),
        ("敦煌索励，字彦义", "敦煌人索励，字彦义", []),
        ("陈思济陈思济，字济民", "陈思济，字济民", []),
        ("或文字谬误，不以闻", "有的文字错误，不报告", []),
        ("观其字画，遒劲可爱", "观看他的字画，遒劲可爱", []),
        ("题字尚存，墨色如新", "题的字还在，墨色如新", []),
        ("古之字书，皆从左文", "古代的字典，都从左边", []),
    ],
)
def test_an_introduced_name_is_kept(source, translation, lost):
    assert [source[start:end] for start, end in lost_introductions(source, translation)] == lost


@pytest.mark.parametrize(
    ("check", "source", "translation", "lost"),
    [
        (guessed_given_names, "李公曰", "李林甫说", ["李公"]),
        (guessed_given_names, "王太尉怒", "太尉王导大怒", ["王太尉"]),
        (guessed_given_names, "王太尉怒", "太尉王太尉大怒", ["王太尉"]),
        (guessed_given_names, "帝谓王丞相曰", "皇帝对丞相王导说", ["王丞相"]),
        (guessed_given_names, "曹公曰", "曹操说", ["曹公"]),
        (guessed_given_names, "殷中军被废", "中军将军殷浩被废黜", ["殷中军"]),
        (guessed_given_names, "宋公卒", "宋国国君去世", []),
        (guessed_given_names, "为梁王太傅", "担任梁王刘揖的太傅", []),
        (changed_lists, "秦兵、赵兵、韩兵至", "秦军、赵军、韩军来到", []),
        (changed_lists, "秦穆、宋襄、楚庄", "秦穆公、宋襄公、楚庄王", []),
        (guessed_given_names, "李公名靖", "李靖", []),
        (guessed_given_names, "王将军以伐齐", "大王率军伐齐", []),
        (changed_lists, "胡福、唐华、刘贵死", "胡福、唐福、唐华、刘贵死了", ["胡福", "唐华"]),
        (changed_lists, "孙进、郑礼达、刘贵死", "孙进、郑礼、刘贵死了", ["孙进", "郑礼达"]),
        (changed_lists, "孙进、郑礼达、刘贵死", "孙进、郑礼达和刘贵死了", []),
        (changed_lists, "宋人、郑人、曹人会", "宋国人、郑国人、曹国人会见", []),
        (halved, "陈圆圆归", "陈圆回去", ["陈圆圆"]),
        (halved, "得陈圆圆", "得到陈圆的圆形", ["陈圆圆"]),
        (halved, "妓有苏小小者", "有个歌妓叫苏氏", ["苏小小"]),
        (halved, "库库特穆尔至", "库特穆尔来到", ["库库"]),
        (halved, "王使使者问", "王派使者询问", []),
        (halved, "汝何迟迟不来", "你为什么迟迟不来", []),
        (halved, "其声赫赫", "他的名声很大", []),
    ],
)
def test_a_name_is_neither_lengthened_nor_cut(check, source, translation, lost):
    assert [source[start:end] for start, end in check(source, translation)] == lost


@pytest.mark.parametrize("check", [changed_lists, guessed_given_names, halved, lost_introductions])
@given(text=st.lists(st.sampled_from([*"李王公和圆字，、", "太尉"])).map("".join))
def test_a_copy_keeps_every_name(check, text):
    assert check(text, text) == []


@pytest.mark.parametrize(
    ("source", "translation", "lost"),
    [
        (
            "李安守蒲，尤景攻陕，施文镇虢",
            "李安守蒲，尤其景攻陕，施文镇虢",
            ["李安", "尤景", "施文"],
        ),
        ("李安守蒲，尤景攻陕，施文镇虢", "李安驻守蒲，尤景进攻陕，施文镇守虢", []),
        ("李安守蒲，大兵攻陕，遂进围虢", "李安守蒲，大军攻陕，于是进兵包围虢", []),
        ("尤安入蒲，喻文奔陕", "尤安进入蒲，劝说文逃到陕", ["尤安", "喻文"]),
        ("李安守蒲，朱文屯陕", "李安守蒲，朱文驻守蒲，朱文驻守陕", ["李安", "朱文"]),
        ("李\ue123守蒲，尤景攻陕", "李\ue123守蒲，尤其景攻陕", ["李\ue123", "尤景"]),
        ("李安为将，朱文为副，帅师讨蛮", "李安任将，朱文任副将，率军讨伐蛮人", []),
        ("崔湜罢为丞，张锡为守，李安为令", "崔湜被罢免为丞，张锡任守，李安任令", []),
        (
            "尤安赴洛阳，李文还长安，朱景克邺城",
            "尤其安去洛阳，李文回长安，朱景攻克邺城",
            ["尤安", "李文", "朱景"],
        ),
        ("何故攻宋，何故伐郑", "为什么攻宋，为什么伐郑", []),
        ("王必伐齐，齐必救赵", "大王一定伐齐，齐国一定救赵", []),
        ("孔子曰为政以德，孟子曰取之有道", "孔子说为政以德，孟子说取之有道", []),
        ("孙权入居巢湖，陆议将万人", "孙权进入居巢湖，陆议率领万人", []),
        (
            "李安国守蒲，常无之攻陕，尤文景镇虢",
            "李安国守蒲，常无去攻陕，尤文景镇虢",
            ["李安国", "常无之", "尤文景"],
        ),
        ("李安守蒲，朱文屯陕，常不出战", "李安守蒲，朱文屯陕，常常不肯出战", []),
        ("五卒为旅，五旅为师，五师为军", "五个卒是旅，五个旅是师，五个师是军", []),
    ],
)
def test_a_roll_keeps_its_names_whatever_their_surnames(source, translation, lost):
    assert [source[start:end] for start, end in changed_rolls(source, translation)] == lost
