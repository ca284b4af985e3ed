"""Translate Classical Chinese into Modern Chinese."""

import importlib
import os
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


class _PackagePath(list[str]):
    """Where this package was imported before fairseq, all that `--user-dir` does is to ask whether
    its folder is in our `__path__`. So that question registers the plugin too."""

    def __contains__(self, folder: object) -> bool:
        _register_plugin()
        return isinstance(folder, str) and os.path.realpath(folder) in map(os.path.realpath, self)


def _register_plugin() -> None:
    if "fairseq" in sys.modules:
        importlib.import_module("anchilm.plugin")


__path__ = _PackagePath(__path__)
_register_plugin()
