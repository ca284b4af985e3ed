"""Write a translation in Traditional script, with the forms that its source means."""

import functools
import re

from anchilm.text.characters import HAN, TO_CURLY
from anchilm.text.script import Script, convert, simplify, traditional, with_selected
from anchilm.text.surnames import SURNAME
from anchilm.text.variants import VARIANTS

# In Classical text these are words of their own, which OpenCC takes for 餘, 後, 雲 and 裏.
_OWN_IN_SIMPLIFIED = re.compile(
    r"(?:(?<![一二三四五六七八九十百千万其有无之剩残多盈岁年月日里丈尺寸升斗闰])"
    r"|(?<=[是其明次元翌][年月日岁]))余(?![下者众党粮人年])"
    r"|(?<=[夏高吕贾韦郭许杨张萧李窦刘邓段阎褚霍冯何胡])(?<![为如奈若破击].)后(?![主军裔人代])"
    r"|后(?=[土羿稷妃])|云(?=[：云])"
    r"|(?<![表这那哪梦心家宫城山夜眼手怀风雨水口屋村云花镜林雾阵营园院寺房肚腹袖影光声色])"
    r"里(?![面头边外])"
    r"|(?<=[“‘])[余后云里干](?=[”’])"
    # And these it takes for 範, 鹹 and 鬥.
    r"|(?<![模规典示洪师风防轨懿垂遗仪就])范(?![围例畴式本])|咸(?![味水菜鱼淡盐])"
    r"|(?<=[一二三四五六七八九十百数升每北南])斗(?![争士志])"
    # And these, in names, for 幹, 醜, 鬱 and 衝.
    r"|干(?=[宝木崖])|(?<=[段纥达狄突])干|丑(?=[父奴])|郁(?=久闾)"
    r"|(?<=幼)冲|冲(?=[帝幼])"
)
_CITED = re.compile("(?<=[“‘]).(?=[”’])")
_RUSHING = ("突", "击", "锋", "阵", "车")  # 冲 before these is 衝, even after a surname
# Modern Chinese has no preposition 於 in these places, so this is the surname.
_YU = re.compile(
    f"(?:(?<![{HAN}《》”])|(?<=[派和与跟])|(?<=派遣|任命|丞相|廷尉|侍郎|刺史|御史|将军|大夫|尚书))"
    f"于(?![是此今时斯兹彼其情理事礼法公私])[{HAN}]"
)


@functools.cache
def _only_simplified(character: str) -> bool:
    return traditional(character) != character and not character.encode("big5", "ignore")


def traditional_like(translation: str, source: str, source_script: Script) -> str:
    """Convert a translation, keeping the source's own 后, 余, 云 or 里.

    A character counts as taken from the source where it has the same neighbour in both. Words that
    are cited in quotation marks are matched in order.
    """
    source = source.translate(TO_CURLY)
    simple = simplify(source)
    result = list(convert("s2tw", translation))  # today's forms: 為 and 眾, not 爲 and 衆
    if source_script == "simplified":
        places = [match.start() for match in _OWN_IN_SIMPLIFIED.finditer(simple)]
        given = (name.end() for name in SURNAME.finditer(simple) if name[1] == "冲")
        places += [i for i in given if not simple.startswith(_RUSHING, i + 1)]
        for name in _YU.finditer(translation):
            if name[0] in simple:
                result[name.start()] = "于"
    else:
        places = [i for i, character in enumerate(source) if not _only_simplified(character)]
    # Where a source's every 干 is 乾, "dry", so is the translation's, whatever is beside it.
    written = {form for form, plain in zip(source, simple, strict=True) if plain == "干"}
    if written == {"乾"} and translation.count("干") <= simple.count("干"):
        result = ["乾" if character in "干幹" else character for character in result]
    own = source.translate(VARIANTS).replace("冲", "沖")
    forms: dict[tuple[int, str], set[str]] = {}
    for i in places:
        for context in _contexts(simple, i):
            forms.setdefault(context, set()).add(own[i])
    telling = {simple[i] for i in places}
    for i, character in enumerate(translation):
        if character in telling:
            found = (forms.get(context, ()) for context in _contexts(translation, i))
            result[i] = next((min(form) for form in found if len(form) == 1), result[i])
    cited, written_cited = ([m.start() for m in _CITED.finditer(t)] for t in (simple, translation))
    if [simple[i] for i in cited] == [translation[i] for i in written_cited]:
        for i, place in zip(cited, written_cited, strict=True):
            result[place] = own[i] if i in places else result[place]
    return with_selected("".join(result), translation)


def _contexts(text: str, i: int) -> list[tuple[int, str]]:
    """Give a character with both of its neighbours, with the next, and with the last."""
    left, right = text[i - 1 : i] or "\n", text[i + 1 : i + 2] or "\n"
    return [(0, left + text[i] + right), (1, text[i] + right), (2, left + text[i])]
