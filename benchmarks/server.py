"""Start `anchilm serve` on loopback, and load it."""

import argparse
import asyncio
import contextlib
import itertools
import json
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.common import resident_megabytes, row, sides, table, timed, write_lines

_CLIENTS = 32


class Client:
    """One kept-alive connection. A full HTTP library would take most of a core from the server."""

    async def connect(self, port: int) -> "Client":
        self.reader, self.writer = await asyncio.open_connection("127.0.0.1", port)
        return self

    def send(self, text: str) -> None:
        body = json.dumps({"q": text, "source": "lzh", "target": "zh"}).encode()
        head = "POST /translate HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
        self.writer.write(f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body)

    async def translate(self, text: str) -> str:
        self.send(text)
        head = await self.reader.readuntil(b"\r\n\r\n")
        size = int(re.findall(rb"content-length: (\d+)", head)[0])
        return json.loads(await self.reader.readexactly(size))["translatedText"]


async def _together(port: int, sources: list[str]) -> tuple[list[str], float]:
    answers, work = [""] * len(sources), enumerate(sources)

    async def run(work: Iterator[tuple[int, str]]) -> None:
        client = await Client().connect(port)
        for number, source in work:
            answers[number] = await client.translate(source)
        client.writer.close()

    start = time.perf_counter()
    await asyncio.gather(*(run(work) for _ in range(_CLIENTS)))
    return answers, time.perf_counter() - start


def _processor_seconds(pid: int) -> float:
    return sum(map(int, Path(f"/proc/{pid}/stat").read_text().split()[13:15])) / 100


async def _measure(port: int, pid: int, sources: list[str], expected: list[str]) -> float:
    answers, seconds = await _together(port, sources)
    row("Answers that differ from the command line's", sum(map(str.__ne__, answers, expected)))
    many = list(itertools.islice(itertools.cycle(sources), 5000))
    for done in (5000, 10_000):
        before = resident_megabytes(pid)
        await _together(port, many)
        row(
            f"MB over requests {done - 4999:,}–{done:,}",
            f"{before:.0f} → {resident_megabytes(pid):.0f}",
        )
    reader, book = await Client().connect(port), await Client().connect(port)
    book.send("\n".join(many * 4))
    waits = []
    for source in sources[:30]:
        start = time.perf_counter()
        await reader.translate(source)
        waits.append(1000 * (time.perf_counter() - start))
    row("One sentence during a book, median ms", statistics.median(waits))
    row("One sentence during a book, slowest ms", max(waits))
    book.writer.close()
    used = _processor_seconds(pid)
    await asyncio.sleep(3)
    row("Processor seconds spent after the book's client left", _processor_seconds(pid) - used)
    return seconds


@contextlib.contextmanager
def serving() -> Iterator[tuple[int, int]]:
    """Run the server, and give its port and its process's id."""
    command = ["anchilm", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as server:
        try:
            assert server.stdout
            yield int(re.findall(rb":(\d+)", server.stdout.readline())[0]), server.pid
        finally:
            server.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("test", type=Path, help="sentence pairs")
    sources, _ = sides(parser.parse_args().test)
    with tempfile.TemporaryDirectory() as scratch:
        direct = timed("anchilm", "translate", write_lines(Path(scratch, "test.txt"), sources))
    table("Measure", "Result")
    with serving() as (port, pid):
        seconds = asyncio.run(_measure(port, pid, sources, direct.output.splitlines()))
    row(f"Sentences a second, {_CLIENTS} clients", len(sources) / seconds)
    row("Share of the command line's throughput", f"{direct.seconds / seconds:.0%}")


if __name__ == "__main__":
    main()
