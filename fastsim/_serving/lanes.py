"""Threads and a bounded queue for each size of request, so that long ones delay no short one."""

import asyncio
import bisect
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from fastsim._serving.errors import busy

T = TypeVar("T")

#: In characters to compare: about a millisecond of work, and about a twentieth of a second.
SHORT, MEDIUM = 20_000, 1_000_000


class Lane:
    """Only the event loop's thread calls it."""

    def __init__(self, threads: int, room: int) -> None:
        self._threads, self._room = ThreadPoolExecutor(threads), room
        #: The requests that run or wait.
        self.held = 0

    async def run(self, work: Callable[[], T]) -> T:
        if self.held >= self._room:
            raise busy()
        self.held += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._threads, work)
        finally:
            self.held -= 1


class Lanes:
    def __init__(self, room: int) -> None:
        self._by_size = [Lane(4, room), Lane(2, room), Lane(2, room)]
        #: Writes go one at a time, and must not use up the others' threads while they wait.
        self.writes = Lane(1, room)

    def for_size(self, characters: int) -> Lane:
        return self._by_size[bisect.bisect_left((SHORT, MEDIUM), characters)]

    def held(self) -> int:
        return sum(lane.held for lane in (*self._by_size, self.writes))
