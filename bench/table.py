"""A row of the table, and how it is printed."""

import statistics
from collections.abc import Callable, Iterable
from dataclasses import dataclass


@dataclass
class Row:
    title: str
    unit: str
    # For each case, one figure a round.
    figures: dict[str, list[float]]
    # The case `subject` is to be at most `target` times the case `reference`,
    # or with no reference at most `target`.
    subject: str
    reference: str | None
    target: float | None

    def ratios(self, case: str) -> list[float]:
        """Each round against the same round of the reference, so that drift cancels out."""
        if self.reference is None:
            return self.figures[case]
        pairs = zip(self.figures[case], self.figures[self.reference], strict=True)
        return [figure / reference for figure, reference in pairs]

    def show(self) -> None:
        against = f"  × {self.reference} (lowest to highest round)" if self.reference else ""
        print(f"\n{self.title}\n  {'':22}{self.unit:>10}{against}")
        for case, figures in self.figures.items():
            ratios = self.ratios(case)
            ratio = statistics.median(ratios)
            line = f"  {case:22}{statistics.median(figures):10.1f}"
            if self.reference not in (None, case):
                line += f"  {ratio:6.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
            if case == self.subject and self.target is not None:
                line += f"  target {self.target}: {'met' if ratio <= self.target else 'MISSED'}"
            print(line, flush=True)


def interleave(
    cases: Iterable[str], rounds: int, measure: Callable[[str], float]
) -> dict[str, list[float]]:
    """Measures every case in each round, each time starting with another. One round warms up."""
    order = list(cases)
    figures: dict[str, list[float]] = {case: [] for case in order}
    for _ in range(rounds + 1):
        for case in order:
            figures[case].append(measure(case))
        order = [*order[1:], order[0]]
    return {case: each[1:] for case, each in figures.items()}
