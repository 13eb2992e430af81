import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("page", ["docs/python.md", "docs/tensorly.md"])
def test_examples_run_and_print_what_they_say(page, tmp_path, monkeypatch, capsys):
    code = "".join(re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL))
    monkeypatch.chdir(tmp_path)
    exec(compile(code, page, "exec"), {})
    promised = re.findall(r"^print\(.*\)  +# (.*)", code, re.MULTILINE)
    assert promised and capsys.readouterr().out.splitlines() == promised
