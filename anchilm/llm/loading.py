"""Load a LLaMA-family model by name or folder. No code from the hub is ever run."""

import contextlib
from collections.abc import Iterator
from typing import Any

import transformers
from tokenizers import pre_tokenizers

from anchilm.errors import AnchiLMError

FIRST_NEW_TOKEN = "anchilm_first_new_token"  # the setting in which `extend` records its rows


@contextlib.contextmanager
def _loading(name: object) -> Iterator[None]:
    transformers.logging.disable_progress_bar()
    try:
        yield
    except ImportError:
        raise
    except Exception as error:  # each of the weight and tokenizer formats has its own
        raise AnchiLMError(f"cannot load the model {name}: {str(error).splitlines()[0]}") from None


def load_tokenizer(name: object) -> Any:
    with _loading(name):
        tokenizer = transformers.AutoTokenizer.from_pretrained(str(name), trust_remote_code=False)
    if tokenizer.eos_token_id is None:
        raise AnchiLMError(f"the tokenizer of {name} has no end token")
    # Older SentencePiece tokenizers put a space before the text that follows each added token.
    backend = tokenizer.backend_tokenizer
    if backend.normalizer and backend.normalizer.normalize_str("a") == "▁a":
        backend.normalizer = None
    elif getattr(backend.pre_tokenizer, "prepend_scheme", None) != "always":
        return tokenizer
    backend.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme="first", split=False)
    return tokenizer


def load_model(name: object, dtype: Any) -> Any:
    with _loading(name):
        return transformers.AutoModelForCausalLM.from_pretrained(
            str(name), dtype=dtype, trust_remote_code=False
        )
