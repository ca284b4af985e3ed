"""Time `anchilm prepare` beside the chain of tools that the paper's authors use."""

import argparse
import sys
import tempfile
from pathlib import Path

from anchilm.cores import usable_cores
from benchmarks.common import row, table, timed

# The two sides run at once, as they would in a careful script. $1 holds the pairs.
_CHAIN = r"""
set -e
cut -f1 "$1" | "$PYTHON" -c '
import sys, jiayan, opencc
cutter, script = jiayan.WordNgramTokenizer(), opencc.OpenCC("s2t")
for line in sys.stdin: print(script.convert(" ".join(cutter.tokenize(line.strip()))))
' >"$2/words.lzh" &
cut -f2 "$1" | "$PYTHON" -c '
import sys, jieba, opencc
script = opencc.OpenCC("s2t")
for line in sys.stdin: print(script.convert(" ".join(jieba.cut(line.strip()))))
' >"$2/words.zh"
wait $!
cd "$2"
cat words.lzh words.zh | subword-nmt learn-bpe -s 12000 >codes
copies() { for seed in 1 2 3; do
  subword-nmt apply-bpe -c codes --dropout 0.1 --seed $seed <words.$1; done >train.$1; }
copies lzh &
copies zh
wait $!
fairseq-preprocess -s lzh -t zh --trainpref train --joined-dictionary --workers "$3"
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path, help="a UTF-8 TSV file with no header")
    pairs = parser.parse_args().pairs
    table("Command", "seconds", "time, against the chain")
    with tempfile.TemporaryDirectory() as scratch:
        shell = "env", f"PYTHON={sys.executable}", "bash", "-c", _CHAIN, "chain"
        chain = timed(*shell, pairs, scratch, usable_cores()).seconds
        row("jiayan, jieba, OpenCC, subword-nmt, `fairseq-preprocess`", chain, 1.0)
        for options in (["--no-clean"], []):
            run = timed("anchilm", "prepare", pairs, "--out", Path(scratch, "data"), *options)
            name = " ".join(["anchilm prepare", *options])
            row(f"`{name}`", run.seconds, run.seconds / chain)


if __name__ == "__main__":
    main()
