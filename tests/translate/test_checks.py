from types import SimpleNamespace

import pytest

from anchilm.translate import checks


@pytest.mark.parametrize(
    ("source", "translation", "garbled"),
    [
        ("金彦元攻洛阳", "金彦攻元攻打洛阳", True),
        ("钱邦恭屯长安，孙德邦镇邺", "钱邦恭屯长安，孙德邦恭镇守邺", True),
        ("钱邦恭屯长安，孙德邦镇邺", "钱邦恭屯长安，孙德邦镇守邺", False),
        ("有四佛座", "有四座佛座", False),
    ],
)
def test_a_name_is_neither_split_nor_run_into_another(source, translation, garbled):
    assert checks.garbles_name(source, translation) == garbled


@pytest.mark.parametrize(
    ("output", "broken"),
    [
        ("郑玄说：礼就是形体。", True),
        ("注：郑玄说：礼就是形体。", False),
        ("注中，郑玄说：礼就是形体。", False),
    ],
)
def test_what_leads_into_a_quotation_is_not_dropped(output, broken):
    assert checks.is_broken("注：郑玄曰：礼体也。", output) == broken


@pytest.mark.parametrize(
    ("source", "translation", "lost"),
    [
        ("《汉书》卷二云", "《汉书》上说卷二", ["《汉书》卷二"]),
        ("《汉书》卷二云", "《汉书》卷二说", []),
        ("沉于汨罗", "沉入汩罗江", ["汨罗"]),
        ("邱生至", "丘生来到", ["邱"]),
    ],
)
def test_a_citation_or_a_misread_name_is_missed(source, translation, lost):
    model = SimpleNamespace(copied=frozenset(), copied_in_names=frozenset())
    assert [source[a:b] for a, b in checks.missing(source, translation, model)] == lost


def test_a_lost_character_is_missed_without_its_neighbours():
    model = SimpleNamespace(copied=frozenset(["皝", "容皝", "皝为"]), copied_in_names=frozenset())
    assert checks.missing("拜慕容皝为王", "封慕容为王", model) == [(3, 4)]
    assert checks.missing("拜慕容皝为王", "封慕容皝做王", model) == [(3, 5)]


def test_a_name_and_its_verb_may_be_parted():
    model = SimpleNamespace(copied=frozenset(["元攻"]), copied_in_names=frozenset())
    assert not checks.missing("金彦元攻洛，魏文救陕", "金彦元进攻洛，魏文援救陕", model)
