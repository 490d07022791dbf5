"""Makes `fork` wait for calls into a library whose locks a child could never release."""

import os
import threading

_LONGEST_WAIT = 10  # seconds, in case Ctrl-C came between a call's entry and its count


class ForkGate:
    """Any number of threads may be inside `with gate:`, and `fork` waits until none is."""

    def __init__(self) -> None:
        self._reset()
        os.register_at_fork(
            before=self._close, after_in_parent=self._open, after_in_child=self._reset
        )

    def __enter__(self) -> None:
        with self._entrance, self._changed:
            self._inside += 1

    def __exit__(self, *_: object) -> None:
        with self._changed:
            self._inside -= 1
            self._changed.notify_all()

    def _close(self) -> None:
        self._entrance.acquire()
        with self._changed:
            self._changed.wait_for(lambda: not self._inside, _LONGEST_WAIT)

    def _open(self) -> None:
        self._entrance.release()

    def _reset(self) -> None:
        self._entrance, self._changed, self._inside = threading.Lock(), threading.Condition(), 0
