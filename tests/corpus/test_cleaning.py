import random
import re

import pytest

from anchilm.corpus import cleaning
from anchilm.corpus.habits import CopyCounts
from anchilm.corpus.teaching import teach
from anchilm.text.spans import PLACEHOLDERS

NAMES = frozenset("颎赵")


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("三月辛巳，帝还。", "三月初四，皇帝回来。", "三月辛巳，皇帝回来。"),
        ("丙辰，班师。", "十七日，撤回军队。", "丙辰，撤回军队。"),
        ("丙辰，留三日。", "十七日，停留三日。", "丙辰，停留三日。"),
        ("好《诗》。", "喜欢《诗经》。", "喜欢《诗》。"),
        ("元年，帝崩。", "元年（公元220年），皇帝去世。", "元年，皇帝去世。"),
        ("唯此而已。", "衹有逭些罢了。", "只有这些罢了。"),
        ("负囊而行。", "背着包裹走。", "背着包裹走。"),
        ("问高颎，不对。", "询问高，没有回答。", "询问高颎，没有回答。"),
        ("遣高颎督战。", "派高赹去督战。", "派高颎去督战。"),
        ("上问璘。", "宋高宗询问吴璘。", "皇帝询问璘。"),
        ("丞一人。", "设丞一人，从九品。", "设丞一人。"),
        ("丞一人，从九品。", "设丞一人，从九品。", "设丞一人，从九品。"),
        ("秦兵至。", "前秦的军队到了。", "秦的军队到了。"),
        ("三年，卒。", "万历三年，去世。", "三年，去世。"),
        ("懿遂还。", "司马懿于是返回。", "懿于是返回。"),
        ("吴璘至，璘曰。", "吴璘到了，吴璘说。", "吴璘到了，吴璘说。"),
        ("河决，绝其源。", "黄河决口，杜绝它的源头。", "黄河决口，杜绝它的源头。"),
        ("临下之乐。", "居高临下的快乐。", "居高临下的快乐。"),
        ("帝遽命将。", "皇帝急忙命令将领。", "皇帝急忙命令将领。"),
    ],
)
def test_repairs(source, target, expected):
    assert cleaning.repair(source, target, NAMES)[0] == expected


@pytest.mark.parametrize(
    ("source", "target", "reason"),
    [
        ("山不在高。", "山不在于高。", None),
        ("马二百匹。", "马有两百匹。", None),
        ("诺。", "好。", None),
        ("山不在高。", "山不在高", "untranslated"),
        ("太守即遣人随其往，遂迷，不复得路。", "太守派人。", "length mismatch"),
        ("太守即遣人随其往。", "今年的收成非常不错。", "misaligned"),
        ("辛巳，帝还。", "九月八日，皇帝回来。", "date changed"),
        ("斩首三千级。", "斩首三百级之多。", "number changed"),
        ("王\ue000至。", "王某人到了。", "private-use character"),
        ("至洺州。", "到了氵名州。", "character split into parts"),
        ("王荣死。", "垩王荣死了。", "garbled name"),
        ("俄得疾，卒于家，年六十。", "在家中去世，终年六十。", "lost clause"),
        ("俄得疾，卒于家，年六十。", "不久便生了病而在家中去世，终年六十。", None),
        ("高颎谏。", "高劝阻了他。", "lost character"),
    ],
)
def test_faults(source, target, reason):
    assert cleaning.fault(source, target, NAMES) == reason


def test_a_lost_name_is_told_from_a_translated_word():
    pairs = [("慕容皝至，遽还。", "慕容至此，急忙回去。")] * 5
    counts = CopyCounts.count(pairs)
    assert cleaning.damaged_characters(cleaning.count_damage(pairs), counts) == {"皝"}


def test_a_name_that_is_typed_as_two_characters_counts_as_damaged():
    pairs = [("李昉为相。", "李日方担任宰相。")] * 3
    counts = CopyCounts.count(pairs)
    assert cleaning.damaged_characters(cleaning.count_damage(pairs), counts) == {"昉"}


def test_teaching_masks_both_sides_alike_and_restores_quotes():
    pair = "王𠀾曰： 读《易》。", "王𠀾说： 去读《易》。"
    taught = [teach(*pair, lambda c: c != "𠀾", random.Random(seed)) for seed in range(200)]
    for source, target in taught:
        assert not {"𠀾", "易"} & set(source + target)
        assert set(source) & set(PLACEHOLDERS) == set(target) & set(PLACEHOLDERS)
        assert source.count("“") == target.count("“")
    assert any("：“" in source for source, _ in taught)
    assert any("王" not in source for source, _ in taught)
    assert set(re.findall(f"[{PLACEHOLDERS}]", str("".join(s for s, _ in taught)))) == set(
        PLACEHOLDERS
    )
