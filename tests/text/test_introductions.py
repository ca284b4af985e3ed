import pytest

from anchilm.text.names import lost_introductions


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
        ("古之字书，皆从左文", "古代的字典，都从左边", []),
    ],
)
def test_an_introduced_name_is_kept(source, translation, lost):
    assert [source[start:end] for start, end in lost_introductions(source, translation)] == lost
