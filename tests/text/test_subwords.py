import io

from hypothesis import given
from hypothesis import strategies as st
from subword_nmt.learn_bpe import learn_bpe

from anchilm.text.subwords import learn_merges

WORDS = st.text("天地人和", min_size=2, max_size=6)


@given(st.dictionaries(WORDS, st.integers(1, 9), min_size=1, max_size=40), st.integers(0, 60))
def test_the_merges_are_subword_nmts(counts, size):
    codes = io.StringIO()
    learn_bpe([f"{word} {count}" for word, count in counts.items()], codes, size, is_dict=True)
    assert learn_merges(counts | {"一": 9}, size) == codes.getvalue().split("\n")[1:-1]
