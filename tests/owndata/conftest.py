import json

import pytest

from nstar.cli.main import main


class Commands:
    def __init__(self, capsys):
        self._capsys = capsys

    def text(self, *arguments):
        status, printed = main(list(map(str, arguments))), self._capsys.readouterr()
        assert status == 0, printed.err
        return printed.out

    def record(self, *arguments):
        return json.loads(self.text(*arguments, "--json"), parse_constant=pytest.fail)

    def refusal(self, *arguments):
        status, printed = main(list(map(str, arguments))), self._capsys.readouterr()
        assert (status, printed.out, printed.err.count("\n")) == (2, "", 1)
        return printed.err


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Commands, run in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return Commands(capsys)
