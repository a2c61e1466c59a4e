"""What Prometheus is told. No label holds anything that a client sent."""

from prometheus_client import CollectorRegistry, Counter, Histogram, Info, ProcessCollector, generate_latest

from ranker.result import Stamp

SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30)


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Counter(
            "ranker_requests", "Requests answered", ["route", "status"], registry=registry
        )
        self.seconds = Histogram(
            "ranker_request_seconds", "Time to answer", ["route"], buckets=SECONDS, registry=registry
        )
        self.model = Info("ranker_model", "The model in use", registry=registry)

    def count(self, route: str, status: int, seconds: float) -> None:
        self.requests.labels(route, status).inc()
        self.seconds.labels(route).observe(seconds)

    def text(self, stamp: Stamp) -> bytes:
        self.model.info(vars(stamp))
        return generate_latest(self.registry)
