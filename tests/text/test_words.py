import jieba
import pytest

from anchilm.text.words import jieba_words, modern_dictionary


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    tokenizer = jieba.Tokenizer()
    tokenizer.tmp_dir = str(tmp_path_factory.mktemp("jieba"))
    return tokenizer


@pytest.mark.parametrize(
    "text",
    [
        "廉颇是赵国优秀的将领，蔺相如曾是宦官缪贤的门客。",
        "西周（前1046-771年）的赋税约占3.5%...见A1卷。",
        "高𬙊与㐀𠀀穿着T恤，□□不详。",
    ],
)
def test_the_port_cuts_as_jieba_does(original, text):
    assert jieba_words(text) == original.lcut(text)


def test_the_dictionary_is_jiebas(original):
    original.initialize()
    assert sum(count for _, count, _ in modern_dictionary()) == original.total
