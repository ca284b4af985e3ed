"""Convert a fine-tuned LLM for CTranslate2."""

from pathlib import Path

import ctranslate2
from ctranslate2.converters import TransformersConverter

from anchilm.errors import AnchiLMError
from anchilm.files import checksum, refuse_overwrite, writing_folder
from anchilm.llm.loading import load_tokenizer
from anchilm.stored import LLM_FOLDER
from anchilm.text.codec import TextSettings
from anchilm.translate.folder import FILES


def export_llm(source: Path, out: Path, *, quantization: str) -> None:
    refuse_overwrite(out, [source / "config.json"])
    files = FILES[LLM_FOLDER]
    with writing_folder(out, marker=LLM_FOLDER.name, own=[*files, "tokenizer*"]) as folder:
        tokenizer = load_tokenizer(source)
        converter = TransformersConverter(str(source), trust_remote_code=False)
        try:
            converter.convert(str(folder), quantization=quantization, force=True)
            # The converter accepts some shapes, such as heads of their own width, that cannot run.
            ctranslate2.Generator(str(folder)).generate_batch([[tokenizer.eos_token]], max_length=2)
        except (ValueError, RuntimeError) as error:
            raise AnchiLMError(
                f"CTranslate2 cannot run {source} ({str(error).split(' (')[0]}): "
                "translate with that folder as it is"
            ) from None
        tokenizer.save_pretrained(folder)
        LLM_FOLDER.write(
            folder, TextSettings(), crc32={name: checksum(folder / name) for name in files}
        )
