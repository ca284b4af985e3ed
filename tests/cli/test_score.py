import json

import pytest
import sacrebleu
from support import anchilm, refusal

from anchilm.text.script import traditional

FOUND = ["将军于是攻打齐国，大破敌军。", "后来皇帝召见了他。"]
WANTED = ["将军于是进攻齐国，大破敌军。", "后来皇帝召见他。"]


@pytest.fixture
def score(tmp_path):
    def score(*texts, run=anchilm):
        for number, text in enumerate(texts):
            (tmp_path / str(number)).write_text(text, encoding="utf-8")
        output = run("score", *(tmp_path / str(number) for number in range(len(texts))), "--json")
        return json.loads(output) if run is anchilm else output

    return score


def test_the_scores_are_sacrebleus(score):
    result = score("\n".join(FOUND), "\n".join(WANTED))
    assert result["char_bleu"] == round(
        sacrebleu.corpus_bleu(FOUND, [WANTED], tokenize="char").score, 2
    )
    assert result["chrf2"] == round(sacrebleu.corpus_chrf(FOUND, [WANTED]).score, 2)
    assert 0 < result["word_bleu"] < result["char_bleu"]
    assert "tok:char" in result["details"]["char_bleu"]["signature"]


@pytest.mark.parametrize(
    "text",
    [
        traditional("\n".join(FOUND)),
        f"“{' '.join(FOUND[0])}”\r\n{FOUND[1]}\r\n\r\n",
        f"1\t遂伐齐。\t{FOUND[0]}\n2\t帝召之。\t{FOUND[1]}\n",
        f"学而1\t遂伐齐。\t{FOUND[0]}\n学而2\t帝召之。\t{FOUND[1]}\n",
        f"0\t0.9\t{FOUND[0]}\n1\t0.8\t{FOUND[1]}\n",
        f"hypothesis\treference\n{FOUND[0]}\t{WANTED[0]}\n{FOUND[1]}\t{WANTED[1]}\n",
        f"src\tref\thyp\n伐。\t{WANTED[0]}\t{FOUND[0]}\n召。\t{WANTED[1]}\t{FOUND[1]}\n",
        f"source;target\n遂伐齐。;{FOUND[0]}\n帝召之。;{FOUND[1]}\n",
        f"INFO | start\nH-1\t-0.1\t后@@ {FOUND[1][1:]}\nH-0\t-0.2\t{FOUND[0]}\nH-0\t-9\t次\n",
    ],
)
def test_every_form_scores_the_same(score, text):
    assert score(text, f"遂伐齐。\t{WANTED[0]}\n帝召之。\t{WANTED[1]}\n") == score(
        "\n".join(FOUND), "\n".join(WANTED)
    )


def test_systems_are_compared_by_paired_bootstrap(score):
    texts = ("\n".join(lines * 30) for lines in (FOUND, WANTED, WANTED))
    first, better = (system["details"]["char_bleu"] for system in score(*texts))
    assert first["p_value"] is None and first["interval"] > 0
    assert better["score"] == pytest.approx(100) and better["p_value"] < 0.01


def test_unequal_counts_are_refused(score):
    assert "has 1 translations, but" in score(FOUND[0], "\n".join(WANTED), run=refusal)


def test_a_system_does_not_differ_from_itself():
    from anchilm.scoring import score

    lines = ["国王很高兴。", "人民都很害怕。"]
    assert score([lines, lines], lines[::-1])[1]["char_bleu"].p_value == 1


def test_tables_in_different_orders_are_refused(score):
    rows = [f"遂伐齐。\t{WANTED[0]}", f"帝召之。\t{WANTED[1]}"]
    message = score("\n".join(rows[::-1]), "\n".join(rows), run=refusal)
    assert "line 1: this source is on line 2" in message


def test_references_are_never_taken_for_the_hypotheses(score):
    table = f"source\treference\tmine\n遂伐齐。\t{WANTED[0]}\t{FOUND[0]}\n"
    assert "head the one to score `hypothesis`" in score(table, WANTED[0], run=refusal)
