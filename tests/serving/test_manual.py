"""The examples of docs/serving.md that need a server."""

import json
import shutil
import subprocess

import pytest

import fastsim
from tests.docs.pages import BLOCK
from tests.docs.sections import DOCS
from tests.needs import lacking, library


def example(language, server):
    blocks = BLOCK.finditer((DOCS / "serving.md").read_text("utf-8"))
    [code] = [b["code"] for b in blocks if (b["rule"], b["language"]) == ("not run", language)]
    return code.replace("127.0.0.1:8000", f"127.0.0.1:{server.port}")


def test_curl(server):
    if not shutil.which("curl"):
        lacking("needs curl")
    calls = [line for line in example("sh", server).splitlines() if line.startswith("curl ")]
    scored, _, found = (json.loads(subprocess.check_output(call, shell=True)) for call in calls)
    server.post("/remove", ids=[7])
    assert scored["scores"] == [
        pytest.approx(fastsim.score("A dog runs.", "A puppy is running."), abs=1e-3),
        None,
    ]
    assert found["matches"][0]["metadata"] == {"answer": "Track it."}


def test_the_clients(server):
    library("openai", "test-pipelines"), library("cohere", "test-pipelines")
    exec(example("python", server), {})
