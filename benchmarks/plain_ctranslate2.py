"""The peer: a character model on CTranslate2 at its best settings, with no text handling.

Arguments: the model folder, a file of sentences, and the beam.
"""

import os
import sys
from pathlib import Path

import ctranslate2


def main(folder: str, path: str, beam: str) -> None:
    cores = len(os.sched_getaffinity(0))
    model = ctranslate2.Translator(folder, inter_threads=cores, intra_threads=1)
    sources = [list("".join(line.split())) for line in Path(path).read_text("utf-8").splitlines()]
    for result in model.translate_batch(sources, beam_size=int(beam), max_batch_size=16):
        print("".join(result.hypotheses[0]))


if __name__ == "__main__":
    main(*sys.argv[1:])
