"""Convert a fine-tuned LLM for CTranslate2."""

from pathlib import Path

from ctranslate2.converters import TransformersConverter

from anchilm.errors import AnchiLMError
from anchilm.files import refuse_overwrite, writing_folder
from anchilm.llm.loading import load_tokenizer
from anchilm.stored import LLM_FOLDER
from anchilm.text.codec import TextSettings
from anchilm.translate.folder import FILES, checksum


def export_llm(source: Path, out: Path, *, quantization: str) -> None:
    refuse_overwrite(out, [source / "config.json"])
    files = FILES[LLM_FOLDER]
    with writing_folder(out, marker=LLM_FOLDER.name, own=[*files, "tokenizer*"]) as folder:
        tokenizer = load_tokenizer(source)
        converter = TransformersConverter(str(source), trust_remote_code=False)
        try:
            converter.convert(str(folder), quantization=quantization, force=True)
        except ValueError as error:
            raise AnchiLMError(f"cannot convert {source}: {str(error).split(' (')[0]}") from None
        tokenizer.save_pretrained(folder)
        LLM_FOLDER.write(
            folder, TextSettings(), crc32={name: checksum(folder / name) for name in files}
        )
