import os
import signal
import subprocess
import time

import pytest
from support import anchilm, command, refusal

TEXT = "太守即遣人随其往。\n"


@pytest.fixture
def book(tmp_path):
    (tmp_path / "book.txt").write_text(TEXT, encoding="utf-8")
    (tmp_path / "out.txt").write_text("earlier")
    return tmp_path / "book.txt"


def started(*arguments, **options):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    return subprocess.Popen(command("translate", *arguments), **pipes | options)


def assert_untouched(folder):
    assert {path.name for path in folder.iterdir()} == {"book.txt", "out.txt"}
    assert (folder / "out.txt").read_text() == "earlier"


def test_the_command_and_python_agree(book, translator, tmp_path):
    translator.translate_file(book, tmp_path / "out.txt")
    assert (
        (tmp_path / "out.txt").read_text("utf-8")
        == anchilm("translate", book)
        == translator.translate(TEXT)
    )


@pytest.mark.timeout(60)
def test_a_pipe_is_answered_line_by_line_in_an_ascii_locale(translator):
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    with started(env=ascii_only) as process:
        for line in (TEXT, "\n", "王曰善。\n"):
            process.stdin.write(line.encode())
            process.stdin.flush()
            assert process.stdout.readline().decode() == translator.translate(line)
    assert process.returncode == 0


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_leaves_the_earlier_file(book, tmp_path, stop):
    with started("-o", tmp_path / "out.txt") as process:
        process.stdin.write(TEXT.encode())
        process.stdin.flush()
        deadline = time.monotonic() + 60
        while not any(path.stat().st_size for path in tmp_path.glob(".out*")):
            assert time.monotonic() < deadline
            time.sleep(0.02)
        process.send_signal(stop)
        assert process.wait(60) == 130
        assert process.stderr.read() == b"anchilm: interrupted\n"
    assert_untouched(tmp_path)


def test_a_failed_run_leaves_the_earlier_file(book, tmp_path):
    book.write_bytes(TEXT.encode() * 5000 + b"\xff")
    assert "line 5001" in refusal("translate", book, "-o", tmp_path / "out.txt")
    assert_untouched(tmp_path)


def test_mistakes_are_named(book, tmp_path):
    assert "nothing.txt: No such file" in refusal("translate", tmp_path / "nothing.txt")
    assert "would replace the input" in refusal("translate", book, "-o", book)
    assert "there is no folder" in refusal("translate", book, "-o", tmp_path / "a/b.txt")
    assert book.read_text("utf-8") == TEXT


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk(book):
    with open("/dev/full", "w") as full, started(book, stdout=full) as process:
        assert process.stderr.read() == b"anchilm: standard output: No space left on device\n"
    assert process.returncode == 1


def test_a_closed_pipe_is_silent(book):
    with started(book) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_missing_extra_is_named(monkeypatch):
    import sys

    monkeypatch.delitem(sys.modules, "anchilm.web.app", raising=False)
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert "needs the web extra" in refusal("serve")
