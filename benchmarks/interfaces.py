"""Time each way in, on a small input, a usual one and ten times that, beside a peer or a floor."""

import argparse
import asyncio
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from anchilm import Punctuator, Translator
from anchilm.tables import tab_line
from anchilm.text.characters import han_only
from anchilm.translate.folder import BUILTIN
from benchmarks.common import PLUGIN, ROOT, row, seconds, sides, spaced, table, timed, write_lines
from benchmarks.server import Client, serving
from benchmarks.translation import as_checkpoint

Times = Iterator[tuple[str, float]]  # what was run, and its seconds


def _command(*command: object) -> float:
    return timed(*command).seconds


def _translating(sources: list[str], text: Path, port: int) -> Times:
    async def request() -> None:
        client = await Client().connect(port)
        await client.translate("\n".join(sources))
        client.writer.close()

    plain = sys.executable, "-m", "benchmarks.plain_ctranslate2", BUILTIN, text, 5
    yield "Peer: plain CTranslate2, beam 5", _command(*plain)
    yield "`anchilm translate`", _command("anchilm", "translate", text)
    yield "… `--format html`", _command("anchilm", "translate", text, "--format", "html")
    yield "`scripts/translate.sh`, once set up", _command(ROOT / "scripts/translate.sh", text)
    yield "`Translator().translate`", seconds(lambda: Translator().translate(sources))
    yield "`POST /translate`, in one request", seconds(lambda: asyncio.run(request()))


def _punctuating(sources: list[str], scratch: Path) -> Times:
    bare = list(map(han_only, sources))
    text = write_lines(scratch / "bare.txt", bare)
    yield "`anchilm punctuate`", _command("anchilm", "punctuate", text)
    yield "`Punctuator().punctuate`", seconds(lambda: Punctuator().punctuate(bare))


def _scoring(text: Path, references: Path) -> Times:
    peer = "sacrebleu", references, "-i", text, "-m", "bleu", "chrf", "-tok", "char"
    yield "Peer: `sacrebleu`, with no word BLEU", _command(*peer)
    yield "`anchilm score`", _command("anchilm", "score", text, references)


def _researching(pairs: Path, text: Path, scratch: Path) -> Times:
    data, checkpoint = scratch / "data", as_checkpoint("builtin", pairs, scratch)
    plugin = "--user-dir", PLUGIN, "--task", "anchilm_translation", "--path", checkpoint
    batched = "--input", text, "--buffer-size", 2000, "--max-tokens", 2000
    evaluate = ROOT / "scripts/evaluate.sh", data, checkpoint
    yield "Floor: importing fairseq", _command(sys.executable, "-c", "import fairseq")
    yield "`scripts/evaluate.sh` (`fairseq-generate`)", _command(*evaluate)
    yield "`fairseq-interactive`", _command("fairseq-interactive", data, *plugin, *batched)
    yield "`anchilm export`", _command("anchilm", "export", checkpoint, "--out", scratch / "model")


def _training(pairs: Path, scratch: Path) -> Times:
    data, held = scratch / "own", ("--valid", ROOT / "examples/sample.tsv", "--no-clean")
    prepare = "anchilm", "prepare", pairs, *held, "--test", held[1], "--out", data
    train = ROOT / "examples/small.sh", data, scratch / "run", "--pretrained-bert", "none"
    yield "`anchilm prepare`, the paper's tokens", _command(*prepare)
    yield "… `--model builtin`", _command(*prepare, "--model", "builtin")
    yield "`examples/small.sh` (`fairseq-train`), one epoch", _command(*train, "--max-epoch", 1)


def _llm(model: Path, pairs: Path, scratch: Path) -> Times:
    """An LLM is a hundred times as slow, so it gets every tenth pair."""
    sample, exported = ROOT / "examples/sample.tsv", scratch / "llm-int8"
    own, bundled = (path.read_text("utf-8").splitlines() for path in (pairs, sample))
    few = write_lines(scratch / "few.tsv", own[::10])
    corpus = write_lines(scratch / "corpus.tsv", bundled + own)  # enough to set some aside
    load = "import sys, transformers as t; t.AutoModelForCausalLM.from_pretrained(sys.argv[1])"

    def step(name: str, *arguments: object) -> float:
        options = "--model", model, "--no-clean", "--out", scratch / name
        return _command("anchilm", "llm", name, *arguments, *options)

    yield "Floor: loading the LLM in transformers", _command(sys.executable, "-c", load, model)
    yield "`anchilm llm extend`", step("extend", corpus)
    two = "--steps", 2, "--length", 128
    yield "`anchilm llm pretrain`, two updates", step("pretrain", corpus, *two)
    once = "--valid", sample, "--epochs", 1
    yield "`anchilm llm finetune`, one epoch of a tenth", step("finetune", few, *once)
    yield "`anchilm export` of the LLM", _command("anchilm", "export", model, "--out", exported)
    translate = "anchilm", "translate", few, "--model", exported
    yield "`anchilm translate` with that export, of a tenth", _command(*translate)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("test", type=Path, help="sentence pairs")
    parser.add_argument("--sizes", type=int, nargs="+", default=[1, 200, 2000])
    parser.add_argument("--llm", type=Path, help="a folder from `anchilm llm finetune`")
    args = parser.parse_args()
    timed(ROOT / "scripts/translate.sh")
    columns: list[dict[str, float]] = []
    for size in args.sizes:
        sources, targets = (list(spaced(side, size)) for side in sides(args.test))
        with tempfile.TemporaryDirectory() as name, serving() as (port, _):
            scratch = Path(name)
            text = write_lines(scratch / "sources.txt", sources)
            pairs = write_lines(
                scratch / "pairs.tsv", map(tab_line, zip(sources, targets, strict=True))
            )
            times = [
                *_translating(sources, text, port),
                *_punctuating(sources, scratch),
                *_scoring(text, write_lines(scratch / "targets.txt", targets)),
                *_researching(pairs, text, scratch),
                *_training(pairs, scratch),
                *(_llm(args.llm, pairs, scratch) if args.llm else ()),
            ]
            columns.append(dict(times))
    table("Seconds, by sentences", *(f"{size:,}" for size in args.sizes))
    for name in columns[0]:
        row(name, *(column[name] for column in columns))


if __name__ == "__main__":
    main()
