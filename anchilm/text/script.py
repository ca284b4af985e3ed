"""Simplified and Traditional script. Every conversion keeps each character in its place."""

import functools
import re
from collections.abc import Callable
from typing import Any, Literal

from anchilm.text.surnames import CERTAIN
from anchilm.text.variants import VARIANTS

Script = Literal["simplified", "traditional"]
SCRIPTS: tuple[Script, ...] = ("simplified", "traditional")

# Correct in Simplified text too, nearly always in a name, where OpenCC's form is another name.
_KEPT = "乾昇甯堃喆淼犇祇氾麴麹"
_DRY = re.compile(
    f"(?<![承高元王])(?<!{CERTAIN})乾(?=[燥涸枯旱粮净杯柴肉姜瘪渴癣脯腊])"
    "|(?<=[晒烘焙风阴枯晾曝口唇舌未不已烤擦吹])(?<![乙丁己辛癸]未)"
    "乾(?![坤元道卦隆清明符德宁封祐化兴亨统阳])"
)
# The note of the scale, and names: after a surname, of a speaker, or with a courtesy name.
_ZHI = re.compile(
    f"(?:(?<=[魏文角变])|(?<={CERTAIN})|(?<=[以遣]王))徵(?![兵发召])"
    "|(?<![休咎庶])徵(?=、?羽|[音调字]|对?曰)"
)
_EITHER_ZHI = re.compile("[徵徴]")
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


def convert(config: str, text: str) -> str:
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
    if standard in _KEPT:
        return standard
    simple = "余" if character == "馀" else convert("t2s", standard)
    # A form outside the basic block (顗 to 𫖮) is one that few fonts, and no corpus, have.
    return simple if "\u4e00" <= simple <= "\u9fff" else standard


_SIMPLE = _CharacterTable(_simplify_character)
# The pairs that OpenCC converts in some words, but leaves alone when it sees one character.
_BY_WORD = str.maketrans("揹甦谘瞭藉覆著", "背苏咨了借复着")
_MERGED = _CharacterTable(lambda character: convert("t2s", character).translate(_BY_WORD))


def simplify(text: str) -> str:
    """Convert Traditional script and old variants, sparing names such as 乾 and 魏徵."""
    simple = text.translate(_SIMPLE)
    if "乾" in simple:
        simple = _DRY.sub("干", simple)
    if len(parts := _EITHER_ZHI.split(text)) > 1:
        for match in _ZHI.finditer("徵".join(part.translate(_SIMPLE) for part in parts)):
            simple = f"{simple[: match.start()]}徵{simple[match.end() :]}"
    return with_selected(simple, text)


def with_selected(converted: str, text: str) -> str:
    """Undo the conversion of each character that has a variation selector."""
    return _SELECTED.sub(lambda match: text[match.start() : match.end()], converted)


def merge_scripts(text: str) -> str:
    """Give both scripts one spelling, for comparing texts. This is not for people to read."""
    return text.translate(_MERGED)


def traditional(text: str) -> str:
    return convert("s2t", text)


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
