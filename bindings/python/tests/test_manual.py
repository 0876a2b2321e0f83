import re
from pathlib import Path

ROOT = Path(__file__).parents[3]


def test_the_manuals_examples_run_in_order(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    names = {}
    for example in re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text("utf-8"), re.DOTALL
    ):
        exec(example, names)
    printed = capsys.readouterr().out.splitlines()
    assert {"[ 5. inf]", "(40, 60) (40, 60, 3)", "plane"} <= set(printed)
    assert 0.3 < len(names["cells"]) / names["sphere"].n_cells < 0.5
