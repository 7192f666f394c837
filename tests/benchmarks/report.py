"""Timing functions, and the printing of each measurement beside its target."""

import time
from statistics import median


def measure_wall_time(action, *arguments):
    """Return the milliseconds that `action(*arguments)` takes."""
    start = time.perf_counter()
    action(*arguments)
    return (time.perf_counter() - start) * 1000


def compute_percentile(samples, fraction):
    return sorted(samples)[int(len(samples) * fraction)]


def measure_interleaved(round_count, *benchmarks):
    """Return the median result of each of `benchmarks`, run in turn after one warm-up round."""
    rounds = [[benchmark() for benchmark in benchmarks] for _ in range(round_count + 1)][1:]
    return [median(samples) for samples in zip(*rounds, strict=True)]


def report_speedup(label, atpath_ms, peer_ms, min_speedup=None):
    """Print how many times faster than the peer atpath is."""
    speedup = peer_ms / atpath_ms
    print_row(
        label,
        f"{atpath_ms:.2f} vs {peer_ms:.2f} ms",
        f"{speedup:.1f}x faster",
        min_speedup and speedup >= min_speedup,
        min_speedup,
    )


def report_slowdown(label, measured_ms, baseline_ms, max_slowdown=None):
    """Print how many times as long as the baseline the measured case takes."""
    slowdown = measured_ms / baseline_ms
    print_row(
        label,
        f"{measured_ms:.2f} vs {baseline_ms:.2f} ms",
        f"{slowdown:.2f}x as long",
        max_slowdown and slowdown <= max_slowdown,
        max_slowdown,
    )


def print_row(label, values, ratio="", meets_target=None, target=None):
    status = ""
    if meets_target is not None:
        status = f"{'met' if meets_target else 'MISSED'} (target {target})"
    print(f"{label:<62} {values:>24} {ratio:>15}  {status}", flush=True)
