"""The examples of docs/pipelines.md that need a cluster."""

import re
from pathlib import Path

PAGE = Path(__file__).resolve().parents[2] / "docs" / "pipelines.md"


def run_example(heading):
    """Runs the first Python block under the heading, and returns its names."""
    section = PAGE.read_text("utf-8").split(f"## {heading}\n")[1]
    names = {}
    exec(re.search(r"```python\n(.*?)```", section, re.DOTALL)[1], names)
    return names
