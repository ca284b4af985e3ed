from anchilm.corpus.names import copied_pairs
from anchilm.corpus.workers import Workers


def test_only_what_is_seen_often_and_nearly_always_kept_counts():
    pairs = [("余靖曰：可。", "余靖说：可以。")] * 9 + [("余靖曰", "他说")]
    pairs += [("𠀾𩵋至", "𠀾𩵋到")] * 4 + [("王安至", "王安到")] * 3
    pairs += [("将军至", "将军到")] * 8 + [("将军至", "领兵到")] * 2
    assert copied_pairs(pairs, Workers(count=1, progress=False)) == "余靖𠀾𩵋"


def test_two_rare_characters_count_even_if_targets_lose_them():
    pairs = [("靺鞨遽至", "靺鞨忙到")] + [("靺鞨遽至", "忙到")] * 5
    assert copied_pairs(pairs, Workers(count=1, progress=False)) == "靺鞨"
