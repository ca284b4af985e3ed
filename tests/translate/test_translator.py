import json
import re
import shutil

import pytest
from support import ROOT, python, refusal

from anchilm import AnchiLMError, Translator
from anchilm.scoring import score
from anchilm.text.script import traditional
from anchilm.translate.folder import BUILTIN

SAMPLE = [
    line.split("\t") for line in (ROOT / "examples/sample.tsv").read_text("utf-8").splitlines()
]
SOURCES, TARGETS = map(list, zip(*SAMPLE, strict=True))


def test_the_builtin_model_translates(translator):
    copied, translated = score([SOURCES, translator.translate(SOURCES)], TARGETS)
    assert translated["char_bleu"].score > copied["char_bleu"].score + 12


def test_script_and_neighbours_make_no_difference(translator):
    together = translator.translate(SOURCES)
    alone = [translator.translate(traditional(source)) for source in SOURCES]
    assert sum(a != b for a, b in zip(alone, together, strict=True)) <= 1


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("遣將軍𡸣𪚲守城。", ["𡸣𪚲"]),
        ("其子\ue123早卒，□□嗣位。", ["\ue123", "□□"]),
        ("五月庚子，王師克之，俘二千三百人。", ["庚子", "二千三百"]),
        ("帝問曰：「卿讀《南山集》乎？」", ["“", "《南山集》", "？”"]),
        ("以李昉為相，召張栻、謝朓。", ["李昉", "张栻", "谢朓"]),
        ("李璮反，慕容暐請降。", ["李璮", "慕容暐"]),
        ("以紀昀為總纂。", ["纪昀"]),
        ("遣將軍趙燁擊之。", ["赵烨"]),
        ("靺鞨遣使來朝。", ["靺鞨"]),
        ("柚乃柑屬，其皮粗厚。", ["柑"]),
        ("周燁上書，帝不聽。", ["周烨"]),
        ("閏月，帝還京師。", ["闰月"]),
        ("六、狄圍衛。", ["六、狄"]),
        ("書曰：敬授民時。", ["书》"]),
        ("熟食謂之「飧」。", ["“飧”"]),
        ("「生」下脫「者」字。", ["“生”", "“者”"]),
        ("其弟□,守城不下.", ["□，", "。"]),
        ("郭子乾果有功。", ["郭子乾"]),
        ("六月丙寅晦，帝還宮。", ["丙寅晦"]),
        ("君子終日乾乾。", ["乾乾"]),
        ("五音，宮商角徵羽也。", ["徵"]),
        ("改元乾化（AD 911），大赦。", ["乾化", "（AD 911）"]),
    ],
)
def test_what_must_stay_stays(translator, text, kept):
    (sentence,) = translator.sentences(text)
    assert all(part in sentence.translation for part in kept)
    assert not sentence.fallback and 0 < sentence.confidence < 1


def test_lines_indents_and_foreign_text_are_kept(translator):
    first, blank, last = translator.translate("　　王曰：善。\n\nHello,  world: 「1」").split("\n")
    assert first.startswith("　　") and "说" in first
    assert (blank, last) == ("", "Hello,  world: 「1」")
    assert translator.translate([]) == [] and translator.translate("") == ""


def test_numbered_titles_are_not_made_into_sentences(translator):
    assert translator.translate(["學而第一", "金樓子卷之十二", "梁"]) == [
        "学而第一",
        "金楼子卷之十二",
        "梁",
    ]


@pytest.mark.parametrize("heading", ["【学而第一】", "学而第一（凡十六章）", "第一回 王大怒"])
def test_a_heading_stays_whatever_goes_with_it(translator, heading):
    assert translator.translate(heading)[:4] == heading[:4]


@pytest.mark.parametrize("text", ["帝崩，太子即位。", "齊主如晉陽。", "魏主還平城。"])
def test_a_ruler_gets_no_personal_name(translator, text):
    (sentence,) = translator.sentences(text)
    assert not sentence.fallback and not re.search("[李刘]|拓跋", sentence.translation)


def test_a_sentence_is_not_taken_for_a_title(translator):
    assert translator.sentences("舉進士第一")[0].confidence < 1


def test_a_queen_is_not_read_as_later(translator):
    assert "后" in translator.translate("后崩於長樂宮。", script="traditional")
    assert "后来" not in translator.translate("后為皇太后，臨朝稱制。")


@pytest.mark.parametrize("text", ["後生一子。", "後有寵於帝。", "後怒，殺之。"])
def test_later_is_not_read_as_a_queen(translator, text):
    assert not re.search("[皇太王]后", translator.translate(text))


@pytest.mark.parametrize(
    ("text", "right"),
    [("居三纪而卒。", "三纪|三十六"), ("十旬而功成。", "十旬|百"), ("墙高三仞。", "三仞")],
)
def test_a_measure_keeps_its_size(translator, text, right):
    assert re.search(right, translator.translate(text))


def test_a_short_line_follows_the_script_of_its_file(translator, tmp_path):
    (tmp_path / "in.txt").write_text("帝將廢太子。\n后不可。\n", encoding="utf-8")
    translator.translate_file(tmp_path / "in.txt", tmp_path / "out.txt", script="traditional")
    assert "后" in (tmp_path / "out.txt").read_text("utf-8")


def test_traditional_output(translator):
    result = translator.translate("太后曰：「趙雲何在？」", script="traditional")
    assert result.startswith("太后") and "「" in result and "趙雲" in result


def test_bad_arguments(translator):
    with pytest.raises(TypeError, match="bytes"):
        translator.translate([b"text"])
    with pytest.raises(AnchiLMError, match="script"):
        translator.translate("王曰善。", script="zh")
    with pytest.raises(AnchiLMError, match="beam"):
        Translator(beam=0)


def test_translating_imports_no_torch():
    code = """import sys, anchilm
anchilm.Translator().translate("十年春齊師伐我公將戰曹劌請見其鄉人曰肉食者謀之")
print({"torch", "fairseq", "transformers"} & set(sys.modules))"""
    assert python(code) == "set()\n"


def newer(path):
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {"format": 99}))


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        (
            "model.bin",
            lambda path: path.write_bytes(path.read_bytes()[:-1] + b"x"),
            "model.bin differs",
        ),
        ("config.json", lambda path: path.unlink(), "config.json is missing"),
        ("anchilm.json", lambda path: path.write_text("{"), "is damaged"),
        ("anchilm.json", lambda path: path.unlink(), "not a model folder"),
        ("anchilm.json", newer, "upgrade AnchiLM"),
    ],
)
def test_a_damaged_or_newer_folder_is_named(tmp_path, name, damage, message):
    damage(shutil.copytree(BUILTIN, tmp_path / "model") / name)
    assert message in refusal("translate", "--model", tmp_path / "model", "--text", "王曰善。")


def test_a_gpu_whose_libraries_are_missing_leaves_the_work_to_the_cpu(translator, monkeypatch):
    def missing(name, **_):
        raise OSError(f"{name}: cannot open shared object file")

    monkeypatch.setattr("ctranslate2.get_cuda_device_count", lambda: 1)
    monkeypatch.setattr("ctypes.CDLL", missing)
    assert Translator().translate("王大怒。") == translator.translate("王大怒。")
