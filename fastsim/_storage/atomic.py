"""Files that appear whole or not at all."""

import contextlib
import functools
import os
import stat
from collections.abc import Iterator
from typing import BinaryIO


@contextlib.contextmanager
def atomic_write(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Write beside `path`, and move the result over it only if the block succeeds."""
    path = os.fspath(path)  # or a number would be taken for an open file
    if os.path.exists(path) and not os.path.isfile(path):
        # A pipe or a device can't be replaced; a folder fails here with the usual error.
        with open(path, "wb") as stream:
            yield stream
        return
    target = os.path.realpath(path)
    temporary = os.path.join(os.path.dirname(target), f".fastsim-{os.urandom(6).hex()}.tmp")
    replaced = os.stat(target) if os.path.exists(target) else None
    # A private file's rows must stay private while they are written.
    create = functools.partial(os.open, mode=0o600 if replaced else 0o666)
    try:
        with open(temporary, "xb", opener=create) as file:
            if replaced:
                with contextlib.suppress(OSError):  # We may not belong to its group.
                    os.fchown(file.fileno(), -1, replaced.st_gid)
                os.fchmod(file.fileno(), stat.S_IMODE(replaced.st_mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(temporary, target)
    except OSError as error:
        if error.filename == temporary:
            error.filename = path
        raise
    finally:
        with contextlib.suppress(OSError):
            os.unlink(temporary)
