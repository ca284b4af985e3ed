"""Simplified and Traditional script. Every conversion keeps each character in its place."""

import functools
import re
from collections.abc import Callable
from typing import Any, Literal

from anchilm.text.names import SURNAME
from anchilm.text.variants import VARIANTS

Script = Literal["simplified", "traditional"]
SCRIPTS: tuple[Script, ...] = ("simplified", "traditional")

# Correct in Simplified text too, nearly always in a name, where OpenCC's form is another name.
_KEPT = "乾昇甯堃喆淼犇祇氾"
_DRY = re.compile(
    "乾(?=[燥涸枯旱粮净杯柴肉姜瘪渴癣脯腊])|(?<=[晒烘焙风阴枯晾曝口唇舌未不已烤擦吹])"
    "(?<![乙丁己辛癸]未)乾(?![坤元道卦隆清明符德宁封祐化兴亨统])"
)
_ZHI = re.compile("(?<=[魏文角变])徵|徵(?=[羽音调])")
# In Classical text these are words of their own, which OpenCC takes for 餘, 後, 雲 and 裏.
_OWN_IN_SIMPLIFIED = re.compile(
    r"(?:(?<![一二三四五六七八九十百千万其有无之剩残多盈岁年月日里丈尺寸升斗闰])"
    r"|(?<=[是其明次元翌][年月日岁]))余(?![下者众党粮人年])"
    r"|后(?=[土羿稷妃])|(?<=夏)后|云(?=[：云])|(?<=[一二三四五六七八九十百千万余数乡闾邻故])里"
    # And these it takes for 範, 鹹 and 鬥.
    r"|(?<![模规典示洪师风防轨懿垂遗仪就])范(?![围例畴式本])|咸(?![味水菜鱼淡盐])"
    r"|(?<=[一二三四五六七八九十百数升每北南])斗(?![争士志])"
    # And these, in names, for 幹, 醜, 鬱 and 衝.
    r"|干(?=[宝木崖])|(?<=[段纥达狄突])干|丑(?=[父奴])|郁(?=久闾)"
    r"|(?<=幼)冲|冲(?=[帝幼])"
)
_RUSHING = ("突", "击", "锋", "阵", "车")  # 冲 before these is 衝, even after a surname
_SELECTED = re.compile(".[\ufe00-\ufe0f\U000e0100-\U000e01ef]")  # a selector is for one base alone
_UNCONVERTIBLE = re.compile("([\0\ud800-\udfff]+)")  # OpenCC works on C strings of UTF-8


@functools.cache
def _opencc(config: str) -> Any:
    import opencc

    return opencc.OpenCC(config)


class _CharacterTable(dict[int, str]):
    """A table for `str.translate` that fills itself as characters turn up."""

    def __init__(self, convert: Callable[[str], str]) -> None:
        self._convert = convert

    def __missing__(self, code: int) -> str:
        self[code] = self._convert(chr(code))
        return self[code]


def _convert(config: str, text: str) -> str:
    parts = _UNCONVERTIBLE.split(text)
    for index in range(0, len(parts), 2):
        converted = _opencc(config).convert(parts[index])
        if len(converted) == len(parts[index]):
            parts[index] = converted
    return "".join(parts)


def _simplify_character(character: str) -> str:
    if character in _KEPT:
        return character
    standard = character.translate(VARIANTS)
    simple = "余" if character == "馀" else _convert("t2s", standard)
    # A form outside the basic block (顗 to 𫖮) is one that few fonts, and no corpus, have.
    return simple if "\u4e00" <= simple <= "\u9fff" else standard


_SIMPLE = _CharacterTable(_simplify_character)
# The pairs that OpenCC converts in some words, but leaves alone when it sees one character.
_BY_WORD = str.maketrans("揹甦谘瞭藉覆著", "背苏咨了借复着")
_MERGED = _CharacterTable(lambda character: _convert("t2s", character).translate(_BY_WORD))
_TRADITIONAL = _CharacterTable(lambda character: _convert("s2t", character))


def simplify(text: str) -> str:
    """Convert Traditional script and old variants, sparing names such as 乾 and 魏徵."""
    simple = text.translate(_SIMPLE)
    if "乾" in simple:
        simple = _DRY.sub("干", simple)
    simple = _SELECTED.sub(lambda match: text[match.start() : match.end()], simple)
    if "徵" in text:
        for match in _ZHI.finditer(text.replace("變", "变")):
            simple = f"{simple[: match.start()]}徵{simple[match.end() :]}"
    return simple


def merge_scripts(text: str) -> str:
    """Give both scripts one spelling, for comparing texts. This is not for people to read."""
    return text.translate(_MERGED)


def traditional(text: str) -> str:
    return _convert("s2t", text)


def script_of(text: str) -> Script:
    """Call a text Traditional if most of its telling forms are, and otherwise Simplified."""
    return ScriptSoFar().of(text)


class ScriptSoFar:
    """Judges a document's lines in turn. One that could be in either follows those above it."""

    def __init__(self) -> None:
        self._total = 0

    def of(self, text: str) -> Script:
        own = sum(map(_leaning, set(text)))
        self._total += own
        return "traditional" if (own or self._total) > 0 else "simplified"


@functools.cache
def _leaning(character: str) -> int:
    """The two scripts' own character sets tell enough, with no slow dictionary to load."""
    in_gb, in_big5 = (character.encode(name, "ignore") for name in ("gb2312", "big5"))
    return (_SIMPLE[ord(character)] != character) - (in_gb >= b"\xb0" and not in_big5)


@functools.cache
def _only_simplified(character: str) -> bool:
    return character.translate(_TRADITIONAL) != character and not character.encode("big5", "ignore")


def traditional_like(translation: str, source: str, source_script: Script) -> str:
    """Convert a translation to Traditional script, keeping the source's own 后, 余, 云 or 里.

    A character counts as taken from the source where it has the same neighbour in both.
    """
    simple = simplify(source)
    if source_script == "simplified":
        places = [match.start() for match in _OWN_IN_SIMPLIFIED.finditer(simple)]
        given = (name.end() for name in SURNAME.finditer(simple) if name[1] == "冲")
        places += [i for i in given if not simple.startswith(_RUSHING, i + 1)]
    else:
        places = [i for i, character in enumerate(source) if not _only_simplified(character)]
    own = source.translate(VARIANTS).replace("冲", "沖")
    simple, padded = f"\n{simple}\n", f"\n{translation}\n"
    result = list(_convert("s2tw", translation))  # today's forms: 為 and 眾, not 爲 and 衆
    contexts: dict[tuple[int, str], str] = {}
    for i in places:
        contexts[0, simple[i : i + 3]] = own[i]
        contexts[1, simple[i + 1 : i + 3]] = own[i]
        contexts[2, simple[i : i + 2]] = own[i]
    for i in range(len(result)):
        keys = enumerate([padded[i : i + 3], padded[i + 1 : i + 3], padded[i : i + 2]])
        result[i] = next((contexts[key] for key in keys if key in contexts), result[i])
    return "".join(result)
