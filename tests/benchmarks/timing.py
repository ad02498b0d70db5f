"""What every benchmark shares: a timer, and one way to print a figure beside its target."""

import gc
import statistics
import time


def median_seconds(action, repeats=5):
    times = []
    for _ in range(repeats):
        gc.collect()
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def show(what, figure, target="", met=None):
    verdict = {None: "", True: "met", False: "MISSED"}[met]
    print(f"{what:<66} {figure:>14}  {target:<22} {verdict}".rstrip(), flush=True)
