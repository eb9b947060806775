"""Clocks, gauges and tables."""

import math
import statistics
import time
from collections import defaultdict
from contextlib import contextmanager, suppress

import psutil

MB = 2**20


class Times(defaultdict):
    """Samples in ms, by name: `with times.of("click"): ...`."""

    def __init__(self):
        super().__init__(list)

    @contextmanager
    def of(self, name):
        start = time.perf_counter()
        yield
        self[name].append((time.perf_counter() - start) * 1000)

    def median(self, name):
        return statistics.median(self[name])

    def p99(self, name):
        return sorted(self[name])[math.ceil(len(self[name]) * 0.99) - 1]


def shows(result, *expected):
    """A timed step counts only if it had its effect."""
    for text in expected:
        assert text in result.text, f"{text!r} is not in {result!r}"
    return result


def family(pid):
    process = psutil.Process(pid)
    return [process, *process.children(recursive=True)]


def _total(processes, gauge):
    total = 0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            total += gauge(process)
    return total


def memory_mb(processes):
    """Proportional set size, which counts a shared page once. macOS has only the unique size."""
    return _total(processes, lambda p: getattr(m := p.memory_full_info(), "pss", m.uss)) / MB


@contextmanager
def cpu_percent(**groups):
    """Gives a dict that is filled on exit with each group's use, in percent of one core."""

    def seconds(processes):
        return _total(processes, lambda process: sum(process.cpu_times()[:2]))

    used, start = {}, time.perf_counter()
    before = {name: seconds(processes) for name, processes in groups.items()}
    yield used
    elapsed = time.perf_counter() - start
    used |= {name: 100 * (seconds(groups[name]) - before[name]) / elapsed for name in groups}


def figure(value):
    if isinstance(value, str):
        return value
    if isinstance(value, int) or abs(value) >= 10:
        return f"{value:,.0f}"
    return f"{value:.1f}" if abs(value) >= 1 else f"{value:.2f}"


def met(passed):
    return "yes" if passed else "**no**"


def table(title, heads, rows, note=""):
    lines = [heads, ["---"] * len(heads), *([figure(cell) for cell in row] for row in rows)]
    body = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    print(f"\n## {title}\n\n{body}" + (f"\n\n{note}" if note else ""), flush=True)
