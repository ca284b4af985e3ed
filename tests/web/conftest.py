import subprocess

import pytest
from support import command


@pytest.fixture(scope="session")
def address():
    """A real `anchilm serve` on a free port of this machine, which must log nothing."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command("serve", "--port", 0), text=True, **pipes) as server:
        try:
            yield server.stdout.readline().split()[-1]
        finally:
            server.terminate()
        assert server.stdout.read() in ("", "anchilm: interrupted\n")
