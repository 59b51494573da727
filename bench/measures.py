"""What is measured. Each function in `MEASURES` gives one row of the table."""

import statistics
from collections.abc import Callable
from dataclasses import dataclass

from host import Host
from routes import COPY, Gate


@dataclass
class Bench:
    gate: Gate
    hosts: dict[str, Host]
    rounds: int


@dataclass
class Row:
    title: str
    unit: str
    # For each route, one figure a round.
    figures: dict[str, list[float]]
    # Askfirst is to take at most `target` times what the route `reference` takes.
    reference: str
    target: float

    def ratios(self, route: str) -> list[float]:
        """Each round against the same round of the reference, so that drift cancels out."""
        pairs = zip(self.figures[route], self.figures[self.reference], strict=True)
        return [figure / reference for figure, reference in pairs]


def interleave(bench: Bench, measure: Callable[[Host], float]) -> dict[str, list[float]]:
    """Measures every route in each round, each time starting with another. One round warms up."""
    routes = list(bench.hosts)
    figures: dict[str, list[float]] = {route: [] for route in routes}
    for _ in range(bench.rounds + 1):
        for route in routes:
            figures[route].append(measure(bench.hosts[route]))
        routes = [*routes[1:], routes[0]]
    return {route: rounds[1:] for route, rounds in figures.items()}


def median_call(tool: str, characters: int, calls: int) -> Callable[[Host], float]:
    return lambda host: statistics.median(host.time_call(tool, characters) for _ in range(calls))


def small_call(bench: Bench) -> Row:
    figures = interleave(bench, median_call("read_word", 4, calls=200))
    return Row("Small granted call, median", "µs", figures, COPY, target=2.5)


def large_result(bench: Bench) -> Row:
    figures = interleave(bench, median_call("read_mebibyte", 1 << 20, calls=15))
    return Row("1 MiB result, median", "µs", figures, COPY, target=1.5)


MEASURES: dict[str, Callable[[Bench], Row]] = {"small": small_call, "large": large_result}
