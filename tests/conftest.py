import os

import pytest
from hypothesis import settings
from support import anchilm, toy_pairs, train, write_pairs

os.environ["HF_HUB_OFFLINE"] = "1"
settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def translator():
    from anchilm import Translator

    return Translator()


@pytest.fixture(scope="session")
def toy_corpus(tmp_path_factory):
    return write_pairs(tmp_path_factory.mktemp("corpus") / "toy.tsv", toy_pairs(600))


def _prepared(tmp_path_factory, *arguments):
    out = tmp_path_factory.mktemp("data")
    anchilm("prepare", *arguments, "--out", out)
    return out


@pytest.fixture(scope="session")
def character_data(tmp_path_factory, toy_corpus):
    return _prepared(tmp_path_factory, toy_corpus, "--characters")


@pytest.fixture(scope="session")
def bpe_data(tmp_path_factory, toy_corpus):
    return _prepared(tmp_path_factory, toy_corpus, "--merges", 40)


@pytest.fixture(scope="session")
def trained(tmp_path_factory, bpe_data):
    """A checkpoint of the paper's design and text settings that has learnt the toy language."""
    folder = tmp_path_factory.mktemp("trained")
    return train(bpe_data, folder, "--optimizer muon --lr 5e-3 --max-update 250 --max-tokens 600")
