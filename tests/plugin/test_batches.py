import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from support import build

from anchilm.tasks.batches import fullest


def test_the_fullest_are_the_longest_targets_but_for_a_few():
    sources, targets = np.repeat([5, 9], 100), np.tile(np.arange(100), 2)
    assert fullest(sources, targets, 0.5).tolist() == [*range(46, 96), *range(146, 196)]


@given(st.lists(st.tuples(st.integers(1, 4), st.integers(1, 9)), min_size=1), st.floats(0.01, 1))
def test_every_source_length_keeps_a_pair(sizes, share):
    sources, targets = np.array(sizes).T
    assert set(sources[fullest(sources, targets, share)]) == set(sources)


def test_training_takes_the_share(character_data):
    task, _, _ = build(character_data, "--fullest 0.5")
    for split, share in (("train", 0.5), ("valid", 1)):
        task.load_dataset(split)
        dataset = task.dataset(split)
        assert abs(len(dataset.ordered_indices()) - share * len(dataset)) <= 3
