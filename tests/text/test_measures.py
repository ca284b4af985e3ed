import pytest

from anchilm.text.measures import changed_measures


@pytest.mark.parametrize(
    ("source", "translation", "lost"),
    [
        ("居三纪而卒", "过了三年就死了", ["三纪"]),
        ("居三纪而卒", "过了三十六年就死了", []),
        ("十二纪", "一百四十四年", []),
        ("迄将一纪", "将近十二年", []),
        ("十旬而成", "十十天才完成", ["十旬"]),
        ("十旬而成", "一百天才完成", []),
        ("两旬不雨", "二十天不下雨", []),
        ("年逾六旬", "年过六旬", []),
        ("寿八旬", "活到八十天", ["八旬"]),
        ("六旬老翁", "六十岁的老翁", []),
        ("五岁一考", "五天考一次", ["五岁"]),
        ("五岁一考，三日一朝", "五年考一次，三天朝见一次", []),
        ("居三月", "过了三个月", []),
        ("高数仞", "高几丈", ["数仞"]),
        ("高三仞，广三丈", "高三仞，宽三丈", []),
        ("布二百端，马五匹", "布两百匹，马五匹", ["二百端"]),
        ("行百余里", "走了一百多里", []),
        ("见一丈夫，长一尺", "看见一个男子，高一尺", []),
        ("毁之百端", "百般诋毁他", []),
    ],
)
def test_changed_measures(source, translation, lost):
    assert [source[start:end] for start, end in changed_measures(source, translation)] == lost
