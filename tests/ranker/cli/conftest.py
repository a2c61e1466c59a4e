import io
import sys

import pytest

from ranker.cli import main


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    """Run `ranker` in a scratch folder, and return its exit status, output and messages."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=""):
        monkeypatch.setattr(sys, "argv", ["ranker", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(stdin.encode()))))
        with pytest.raises(SystemExit) as exit:
            main()
        return exit.value.code, *capsys.readouterr()

    return run
