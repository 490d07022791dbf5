import shutil
import subprocess
import sys
from pathlib import Path

import fastsim


def test_a_clone_that_is_not_compiled_says_so(tmp_path):
    sources = shutil.ignore_patterns("*.so", "data", "__pycache__")
    shutil.copytree(Path(fastsim.__file__).parent, tmp_path / "fastsim", ignore=sources)
    # An editable install would lend its own core to the copy.
    code = "import sys; sys.meta_path[:] = [f for f in sys.meta_path if 'editable' not in repr(f)]"
    command = [sys.executable, "-c", f"{code}; import fastsim"]
    failed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    message = failed.stderr.splitlines()[-1]
    assert message.startswith(f"ImportError: fastsim was imported from {tmp_path / 'fastsim'}")
    assert "no compiled core" in message and "another folder" in message
