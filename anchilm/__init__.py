"""Translate Classical Chinese into Modern Chinese."""

import importlib
import sys
from typing import TYPE_CHECKING, Any

from anchilm.errors import AnchiLMError

if TYPE_CHECKING:
    from anchilm.sentence import Sentence
    from anchilm.translate.punctuator import Punctuator
    from anchilm.translate.translator import Translator

__version__ = "0.1.0"
__all__ = ["AnchiLMError", "Punctuator", "Sentence", "Translator", "__version__"]

_LAZY = {
    "Punctuator": "anchilm.translate.punctuator",
    "Sentence": "anchilm.sentence",
    "Translator": "anchilm.translate.translator",
}


def __getattr__(name: str) -> Any:
    if name in _LAZY:
        return getattr(importlib.import_module(_LAZY[name]), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


# fairseq's --user-dir imports this package and trusts it to register the rest.
if "fairseq" in sys.modules:
    importlib.import_module("anchilm.plugin")
