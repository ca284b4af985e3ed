import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import build, train, weights

from anchilm.tasks import noise

SENTINELS = range(1000, 1064)


def spans(size, rate, draw, count=4000):
    rng = np.random.default_rng(0)
    return [noise.choose_spans(size, rate, lambda: draw(rng), rng) for _ in range(count)]


def test_span_corruption_has_the_stated_rate_and_length():
    rng = np.random.default_rng(0)
    targets = [
        noise.corrupt_spans(list(range(60)), SENTINELS, 0.15, 3, rng)[1] for _ in range(3000)
    ]
    masked = sum(token < 1000 for target in targets for token in target)
    assert masked / (60 * 3000) == pytest.approx(0.15, abs=0.005)
    assert masked / (sum(map(len, targets)) - masked) == pytest.approx(3, abs=0.25)


def test_infilling_has_the_stated_rate_and_length():
    rng = np.random.default_rng(0)
    sources = [noise.infill(list(range(60)), lambda: -1, 0.35, 3.5, rng)[0] for _ in range(3000)]
    masks = sum(source.count(-1) for source in sources)
    masked = 60 * 3000 - (sum(map(len, sources)) - masks)
    assert masked / (60 * 3000) == pytest.approx(0.35, abs=0.01)
    assert masked / masks == pytest.approx(3.5, abs=0.3)


def test_noise_falls_evenly_over_a_short_sentence():
    covered = np.zeros(10)
    for chosen in spans(10, 0.15, lambda rng: 1 + int(rng.poisson(2))):
        for start, end in chosen:
            covered[start:end] += 1 / 4000
    assert covered == pytest.approx(0.15, abs=0.025)


@given(st.lists(st.integers(0, 9), max_size=200), st.integers(0, 999))
def test_the_original_can_be_rebuilt(tokens, seed):
    source, target = noise.corrupt_spans(tokens, SENTINELS, 0.15, 3, np.random.default_rng(seed))
    hidden = {}
    for token in target:
        if token in SENTINELS:
            span = hidden[token] = []
        else:
            span.append(token)
    assert [part for token in source for part in hidden.get(token, [token])] == tokens


@pytest.mark.parametrize(
    "task",
    ["--task anchilm_denoising", "--task anchilm_denoising --noise bart", "--bpe-dropout 0.3"],
)
def test_examples_depend_only_on_seed_epoch_and_index(bpe_data, task):
    def examples(seed, epoch, order):
        built = build(bpe_data, f"{task} --seed {seed}")[0]
        built.load_dataset("train")
        built.dataset("train").set_epoch(epoch)
        drawn = {index: built.dataset("train")[index] for index in order}
        return {i: (e["source"].tolist(), e["target"].tolist()) for i, e in drawn.items()}

    first = examples(1, 1, range(20))
    assert first == examples(1, 1, reversed(range(20)))
    assert examples(2, 1, range(20)) != first != examples(1, 2, range(20))


def test_fresh_dropout_keeps_the_text(bpe_data):
    task = build(bpe_data, "--bpe-dropout 0.5")[0]
    task.load_dataset("train")
    dataset, codec = task.dataset("train"), task.folder.codec
    for index in range(200):
        cuts = dataset[index]["target"], dataset.tgt[index]
        assert len({codec.decode(codec.tokens[n] for n in cut) for cut in cuts}) == 1


def test_translation_starts_from_the_denoising_checkpoint(bpe_data, tmp_path):
    first = train(bpe_data, tmp_path / "a", "--task anchilm_denoising --noise bart")
    second = train(bpe_data, tmp_path / "b", f"--finetune-from-model {first} --seed 2 --lr 1e-9")
    for name, value in weights(first).items():
        assert (value - weights(second)[name]).abs().max() < 1e-6
