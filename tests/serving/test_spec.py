"""Schemathesis sends what the OpenAPI spec allows, and what it forbids."""

import subprocess
import sys

from tests.needs import library
from tests.servers import Server

CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,"
    "response_schema_conformance,negative_data_rejection,unsupported_method"
)


def test_answers_keep_to_the_spec(tmp_path):
    library("schemathesis", "test-pipelines")
    with Server("--index", tmp_path / "texts.db") as server:
        command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json"]
        command += ["--seed", "1", "--max-examples", "15", "--checks", CHECKS]
        command += ["--phases", "examples,fuzzing", "--generation-database", "none"]
        command += ["--suppress-health-check", "all", "--request-timeout", "120"]
        run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert run.returncode == 0, run.stdout + run.stderr
        assert server.metric('fastsim_requests_total{route="/search",status="200"}') > 0
