import json
import subprocess

import pytest
from support import ROOT, anchilm, refusal, toy_pairs, write_pairs

from anchilm.corpus import workers
from anchilm.stored import DATA_FOLDER
from anchilm.text.codec import RESERVED
from anchilm.text.script import traditional

UNIGRAM_AND_BIGRAM = """\\data\\
ngram 1=5
ngram 2=1

\\1-grams:
-2\t<unk>\t0
-2\t<s>\t0
-2\t</s>\t0
-2\t张\t0
-2\t良\t0

\\2-grams:
-0.01\t张 良

\\end\\
"""


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def sentences(folder, split, language="lzh"):
    from fairseq.data import Dictionary, data_utils

    dictionary = Dictionary.load(str(folder / f"dict.{language}.txt"))
    dataset = data_utils.load_indexed_dataset(str(folder / f"{split}.lzh-zh.{language}"))
    return [dictionary.string(dataset[index]) for index in range(len(dataset))]


def test_the_defaults_are_the_papers(bpe_data):
    settings, manifest = DATA_FOLDER.read(bpe_data)
    assert (settings.source_words, settings.target_words) == ("jiayan", "jieba")
    kept, cuts = manifest["report"]["kept"], sentences(bpe_data, "train", "zh")
    assert sum(kept.values()) == 600 and len(cuts) == 3 * kept["train"]
    first, second = cuts[: kept["train"]], cuts[kept["train"] : 2 * kept["train"]]
    assert first != second and "國" in "".join(first)
    assert [cut.replace("@@ ", "") for cut in first] == [cut.replace("@@ ", "") for cut in second]
    entries = (bpe_data / "dict.zh.txt").read_text(encoding="utf-8").split()[::2]
    assert entries[: len(RESERVED) - 4] == list(RESERVED[4:])


def test_the_bytes_depend_on_the_seed_and_not_on_the_workers(tmp_path, toy_corpus, monkeypatch):
    monkeypatch.setattr(workers, "CHUNK", 50)
    for name, count, seed in [("a", 1, 1), ("b", 3, 1), ("c", 1, 2)]:
        anchilm("prepare", toy_corpus, "--out", tmp_path / name, "--workers", count, "--seed", seed)
    assert contents(tmp_path / "a") == contents(tmp_path / "b") != contents(tmp_path / "c")


def test_held_out_sources_leave_the_training_data_in_any_script(tmp_path, toy_corpus):
    pairs = toy_pairs(600)
    valid = [(traditional(source).replace("，", " "), target) for source, target in pairs[:7]]
    held_out = ["--valid", write_pairs(tmp_path / "v.tsv", valid)]
    held_out += ["--test", write_pairs(tmp_path / "t.tsv", pairs[7:10])]
    books = tmp_path / "books.txt"
    books.write_text(pairs[0][0] + "王大悦。", encoding="utf-8")
    out = tmp_path / "out"
    report = anchilm(
        "prepare", toy_corpus, *held_out, "--monolingual", books, "--characters", "--out", out
    )
    assert "kept 590 for train, 7 for valid, 3 for test" in report
    assert "10  source is in the validation or test data" in report
    assert sentences(out, "monolingual") == ["王 大 悦 。"]
    assert [line.replace(" ", "") for line in sentences(out, "test")] == [s for s, _ in pairs[7:10]]


def test_whole_chapters_are_set_aside(tmp_path):
    pairs = toy_pairs(600)
    chapters = [pairs[start : start + 10] for start in range(0, 600, 10)]
    for number, chapter in enumerate(chapters):
        (folder := tmp_path / "tree" / str(number)).mkdir(parents=True)
        for name, lines in zip(
            ["source.txt", "target.txt"], zip(*chapter, strict=True), strict=True
        ):
            (folder / name).write_text("\n".join(lines), encoding="utf-8")
    anchilm("prepare", tmp_path / "tree", "--characters", "--out", tmp_path / "out")
    lines = (tmp_path / "out/valid.tsv").read_text(encoding="utf-8").splitlines()
    valid = {tuple(line.split("\t")) for line in lines}
    assert {len(valid.intersection(chapter)) for chapter in chapters} == {0, 10}


@pytest.mark.parametrize(("option", "dropped"), [([], 2), (["--no-clean"], 0)])
def test_cleaning_is_reported_and_can_be_switched_off(tmp_path, option, dropped):
    corpus = write_pairs(
        tmp_path / "a.tsv", [*toy_pairs(60), ("山高。", "山高。"), ("=水深。", "=水深。")]
    )
    report = anchilm("prepare", corpus, "--characters", *option, "--out", tmp_path / "out")
    rejected = (tmp_path / "out/rejected.tsv").read_text(encoding="utf-8").splitlines()[1:]
    assert f"dropped {dropped}" in report
    expected = [
        f"untranslated\t{corpus}:61\t山高。\t山高。",
        f"untranslated\t{corpus}:62\t'=水深。\t'=水深。",
    ]
    assert rejected == expected[:dropped]


def test_a_kenlm_file_chooses_the_hmm_and_travels_to_the_model(tmp_path, toy_corpus):
    from support import train

    (model := tmp_path / "lm.arpa").write_text(UNIGRAM_AND_BIGRAM, encoding="utf-8")
    data = tmp_path / "data"
    anchilm("prepare", toy_corpus, "--kenlm", model, "--script", "simplified", "--out", data)
    model.unlink()
    assert DATA_FOLDER.read(data)[0].words("张良天下", "source") == ["张良", "天", "下"]
    anchilm("export", train(data, tmp_path / "run"), "--out", tmp_path / "model")
    assert (tmp_path / "model/jiayan.klm").read_text(encoding="utf-8") == UNIGRAM_AND_BIGRAM


def test_nothing_of_the_users_is_replaced(tmp_path):
    corpus = write_pairs(tmp_path / "a.tsv", toy_pairs(60))
    assert "would replace the input" in refusal("prepare", corpus, "--out", tmp_path)
    (out := tmp_path / "out").mkdir()
    (out / "notes.txt").write_text("mine")
    assert "not made by this command" in refusal("prepare", corpus, "--out", out)
    (out / "notes.txt").unlink()
    anchilm("prepare", corpus, "--characters", "--out", out)
    (out / "notes.txt").write_text("mine")
    before = contents(out)
    assert "too few pairs" in refusal("prepare", write_pairs(corpus, toy_pairs(1)), "--out", out)
    assert contents(out) == before
    anchilm("prepare", write_pairs(corpus, toy_pairs(80)), "--characters", "--out", out)
    assert json.loads((out / DATA_FOLDER.name).read_bytes())["report"]["read"] == 80
    assert (out / "notes.txt").read_text() == "mine"


def test_the_fetch_and_preprocess_scripts(tmp_path, monkeypatch):
    (chapter := tmp_path / "upstream/双语数据/书/一").mkdir(parents=True)
    for side, name in enumerate(["source.txt", "target.txt"]):
        (chapter / name).write_text("\n".join(p[side] for p in toy_pairs(60)), encoding="utf-8")
    git = "git init -q && git add . && git -c user.name=a -c user.email=a@b.c commit -qm a"
    subprocess.run(git, shell=True, cwd=tmp_path / "upstream", check=True)
    monkeypatch.setenv("CORPUS_URL", (tmp_path / "upstream").as_uri())
    script = '"$0/preprocess.sh" "$("$0/fetch-corpus.sh" corpus)" data --characters'
    subprocess.run(["bash", "-c", script, ROOT / "scripts"], cwd=tmp_path, check=True)
    assert DATA_FOLDER.read(tmp_path / "data")[1]["report"]["read"] == 60


def test_held_out_text_is_found_however_running_text_is_cut(toy_corpus, tmp_path):
    pairs = [
        ("王怒。遂行。", "国王发怒。于是出发。"),
        ("古而无死，其乐若何？", "如果不死，多快乐？"),
    ]
    held_out = write_pairs(tmp_path / "valid.tsv", [*pairs, ("之" * 501, "的" * 501)])
    (books := tmp_path / "books.txt").write_text(
        "王怒。遂行。公曰：古而無死，其樂若何？王悅。", "utf-8"
    )
    options = ["--valid", held_out, "--monolingual", books, "--characters"]
    report = anchilm("prepare", toy_corpus, *options, "--out", tmp_path / "out")
    assert sentences(tmp_path / "out", "monolingual") == ["王 悦 。"]
    assert "2 for valid" in report and "1  too long to validate on" in report


def test_a_small_corpus_has_only_its_rarest_characters_restored(tmp_path):
    pairs = [(f"{s}高颎祷祠之。", f"{t}高祷之。") for s, t in toy_pairs(40)]
    anchilm("prepare", write_pairs(tmp_path / "a.tsv", pairs), "--out", tmp_path / "out")
    row = (tmp_path / "out/repaired.tsv").read_text("utf-8").splitlines()[1].split("\t")
    assert row[0] == "lost character" and row[-1].endswith("高颎祷之。")
