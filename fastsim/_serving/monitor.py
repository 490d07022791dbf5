"""The figures behind /metrics."""

from collections.abc import Callable, Collection

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
)

_SECONDS = (0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10)


class Monitor:
    def __init__(self) -> None:
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self._requests = Counter(
            "fastsim_requests", "Requests answered", ["route", "status"], registry=registry
        )
        self._seconds = Histogram(
            "fastsim_request_seconds", "Time taken", ["route"], registry=registry, buckets=_SECONDS
        )
        #: Any other path is counted as "other", since it may hold a text, and has no bound.
        self.routes: Collection[str] = ()

    def watch(self, name: str, meaning: str, read: Callable[[], float]) -> None:
        Gauge(name, meaning, registry=self._registry).set_function(read)

    def count(self, path: str, status: int, seconds: float) -> None:
        route = path if path in self.routes else "other"
        self._requests.labels(route, status).inc()
        self._seconds.labels(route).observe(seconds)

    def report(self) -> bytes:
        return generate_latest(self._registry)
