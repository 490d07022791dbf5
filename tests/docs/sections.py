"""Runs an example of the manual that needs more than its page's own test can give it."""

from pathlib import Path

from tests.docs.pages import BLOCK

DOCS = Path(__file__).resolve().parents[2] / "docs"


def run_example(page, heading):
    """Runs the first Python block under the heading, and returns its names."""
    section = (DOCS / page).read_text("utf-8").split(f"# {heading}\n")[1]
    names = {}
    exec(next(b["code"] for b in BLOCK.finditer(section) if b["language"] == "python"), names)
    return names
