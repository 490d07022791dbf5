"""Every example in the README and in docs/ runs, and every link between files leads somewhere."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import fastsim
from tests.docs.pages import BLOCK, script_of
from tests.docs.sample_files import write_samples

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def run_page(text, folder):
    shutil.copytree(ROOT / "examples", folder / "examples")
    shutil.copy(Path(__file__).with_name("figures.py"), folder)
    write_samples(folder, text)
    (folder / "page.py").write_text(script_of(text), "utf-8")
    # `python` and `fastsim` are those under test, whether or not they are installed.
    (folder / ".bin").mkdir()
    for name, flags in {"python": "", "fastsim": "-m fastsim"}.items():
        (folder / ".bin" / name).write_text(f'#!/bin/sh\nexec "{sys.executable}" {flags} "$@"\n')
        (folder / ".bin" / name).chmod(0o755)
    environment = os.environ | {
        "PATH": f"{folder / '.bin'}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": str(Path(fastsim.__file__).parents[1]),
    }
    return subprocess.run(
        [sys.executable, "page.py"], cwd=folder, env=environment, input=b"", capture_output=True
    )


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if script_of(page.read_text("utf-8")).strip()],
    ids=lambda page: page.name,
)
def test_the_examples_run(page, tmp_path):
    result = run_page(page.read_text("utf-8"), tmp_path)
    assert result.returncode == 0, result.stderr.decode()[-3000:].replace("page.py", page.name)


def test_a_failing_example_is_found_by_its_line(tmp_path):
    page = """<!-- not run: a reason -->
```python
1 / 0
```
```sh
make nothing
fastsim score \\
  gone.tsv | cat
```"""
    errors = run_page(page, tmp_path).stderr.decode()
    assert 'page.py", line 8' in errors and "error: gone.tsv" in errors


def test_a_wrong_figure_in_a_comment_is_found(tmp_path):
    page = "```python\n[1, 2]  # [1, 2]\nprint(4.86)  # 4.9: close\nmax(2.36, 1)  # 2.3\n```"
    errors = run_page(page, tmp_path).stderr.decode()
    assert 'page.py", line 4' in errors and "says 2.3, but the value is 2.36" in errors


def test_the_readme_has_figures_that_are_checked():
    assert "('figures').check(" in script_of(PAGES[0].read_text("utf-8"))


@each_page
def test_links_lead_to_files(page):
    links = re.findall(r"\]\((?!\w+:)([^)#]+)", BLOCK.sub("", page.read_text("utf-8")))
    assert [link for link in links if not (page.parent / link).exists()] == []
