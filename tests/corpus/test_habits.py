from hypothesis import given
from hypothesis import strategies as st

from anchilm.corpus.habits import CopyCounts

PLAIN = [("王曰可。", "大王说可以。")] * 10_000


def test_a_name_is_copied_however_its_targets_garble_it():
    pairs = [("李昉曰可。", "李日方说可以。")] * 3 + [("昉曰可。", "日方说可以。")] * 9
    pairs += [("王讬之。", "大王托付他。")] * 3 + [("讬之。", "托付他。")] * 30
    assert CopyCounts.count(pairs).rare_names() == {"昉"}
    assert CopyCounts.count(PLAIN + pairs).to_copy("昉讬曰") == ("可昉王", "")


def test_a_character_that_is_hardly_seen_is_copied_unless_it_is_shown_to_be_a_word():
    pairs = [("昀曰可。", "昀说可以。"), ("烨然。", "光亮。"), *[("遽曰可。", "忙说可以。")] * 20]
    assert CopyCounts.count(PLAIN + pairs).to_copy("昀烨遽雯。") == ("可昀王雯", "烨")


def test_a_word_that_is_too_rare_to_learn_is_copied():
    pairs = [("食柑。", "吃橘子。")] * 2
    assert CopyCounts.count(PLAIN * 6 + pairs).to_copy("柑") == ("可柑王", "")
    assert CopyCounts.count(PLAIN + pairs).to_copy("柑") == ("可王", "柑")


@given(st.lists(st.tuples(*[st.text("李王昉曰说", max_size=4)] * 2)), st.integers(0, 9))
def test_counts_do_not_depend_on_how_the_pairs_are_shared_out(pairs, cut):
    assert CopyCounts.count(pairs[:cut]) + CopyCounts.count(pairs[cut:]) == CopyCounts.count(pairs)
