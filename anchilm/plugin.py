"""Importing this registers AnchiLM's tasks, models, criterion and optimiser with fairseq."""

import anchilm.criterions.cross_entropy
import anchilm.criterions.tagging
import anchilm.models.architectures
import anchilm.optim.muon
import anchilm.optim.schedule
import anchilm.tasks.denoising
import anchilm.tasks.punctuation
import anchilm.tasks.translation  # noqa: F401
from anchilm import compat

compat.apply()
