"""`fastsim serve` in another process, on a free port of 127.0.0.1."""

import http.client
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.needs import library

ROOT = Path(__file__).parents[1]


class Server:
    def __init__(self, *flags, key="", program=("-m", "fastsim")):
        library("fastapi_offline", "serve")
        self._log = tempfile.NamedTemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(
            [sys.executable, *program, "serve", "--port", "0", *map(str, flags)],
            stdout=self._log,
            stderr=self._log,
            cwd=ROOT,
            env=os.environ | {"FASTSIM_API_KEY": key},
        )
        deadline = time.monotonic() + 120
        while not (found := re.search(r"http://127\.0\.0\.1:(\d+)\n", self.log())):
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.process.kill()
                raise RuntimeError(self.log())
            time.sleep(0.02)
        self.url, self.port = found[0].strip(), int(found[1])

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.wait()
        self._log.close()

    def log(self):
        return Path(self._log.name).read_text()

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)

    def ask(self, path, body=None, headers=None):
        """The status and the answer. With a body it is a POST; a dict is sent as JSON."""
        content = json.dumps(body).encode() if isinstance(body, dict) else body
        connection = self.connect()
        try:
            connection.request("GET" if body is None else "POST", path, content, headers or {})
            response = connection.getresponse()
            is_json = response.getheader("content-type") == "application/json"
            return response.status, json.load(response) if is_json else response.read().decode()
        finally:
            connection.close()

    def post(self, path, **body):
        status, answer = self.ask(path, body)
        assert status == 200, answer
        return answer

    def metric(self, name):
        return float(re.search(rf"^{re.escape(name)} (\S+)", self.ask("/metrics")[1], re.M)[1])
