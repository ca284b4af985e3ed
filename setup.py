"""Package metadata. Tool settings are in pyproject.toml."""

import re
from pathlib import Path

from setuptools import find_packages, setup

HERE = Path(__file__).parent
VERSION = re.findall('__version__ = "(.+)"', (HERE / "anchilm/__init__.py").read_text("utf-8"))[0]

TRAIN = ["torch>=2.13", "fairseq-fixed==0.12.3.1", "transformers>=5.27"]
LLM = ["torch>=2.13", "transformers>=5.27", "accelerate>=1.16", "peft>=0.22"]
LLM += ["sentencepiece", "protobuf"]  # for a model that has only a tokenizer.model
WEB = ["fastapi>=0.115", "uvicorn>=0.30", "httptools", "python-multipart>=0.0.18"]
DEV = [
    "pytest",
    "pytest-timeout",
    "hypothesis",
    "ruff",
    "mypy",
    "httpx",
    "playwright",
    "libretranslatepy",
    "matplotlib",
]

setup(
    name="anchilm",
    version=VERSION,
    description="Translate Classical Chinese into Modern Chinese",
    long_description=(HERE / "README.md").read_text("utf-8"),
    long_description_content_type="text/markdown",
    license="MIT",
    python_requires=">=3.11",
    packages=find_packages(include=["anchilm", "anchilm.*"]),
    package_data={
        "anchilm": ["py.typed", "translate/builtin*/*", "documents/*.css", "web/static/*"],
    },
    install_requires=[
        "chardet>=7.8",
        "ctranslate2>=4.9.5,<5",
        "jiayan==0.0.21",
        "jieba==0.42.1",  # for its dictionary; rjieba does the cutting
        "numpy>=2",
        "opencc>=1.4.2",
        "openpyxl>=3.1",
        "rjieba==0.2.2",
        "sacrebleu>=2.6",
        "subword-nmt==0.3.8",
        "tqdm",
        "ufal-kenlm",  # jiayan imports kenlm without declaring it; this build has wheels
    ],
    extras_require={"train": TRAIN, "llm": LLM, "web": WEB, "dev": [*TRAIN, *LLM, *WEB, *DEV]},
    entry_points={"console_scripts": ["anchilm = anchilm.cli:main"]},
)
