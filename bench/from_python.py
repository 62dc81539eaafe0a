#!/usr/bin/env python3
"""Times calls from Python by the wall clock, on the GPU, beside the same calls from C++ and beside nanoDRR.

usage: bench/from_python.py INPUT

It needs the raydepth package, and what `bench/peers.py nanodrr` does. Results stay on the GPU, as PyTorch tensors.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from peers import POOLED_CONTRACT_MM, NanoDrr, Workload
from program import RAYDEPTH

import raydepth as rd


def median_ms(calls: Sequence[Callable[[], object]]) -> float:
    """Each is timed until its result is complete, after a round to warm up."""
    times_ms = []
    for call in 10 * list(calls):
        start = time.perf_counter()
        call()
        torch.cuda.synchronize()
        times_ms.append(1000 * (time.perf_counter() - start))
    return statistics.median(times_ms[len(calls) :])


def bench(side: int, *options: str) -> Any:  # noqa: ANN401
    command = [
        str(RAYDEPTH),
        "bench",
        sys.argv[1],
        "--backend",
        "cuda",
        "--brief",
        "--size",
        f"{side}x{side}",
        "--json",
    ]
    return json.loads(subprocess.run([*command, *options], check=True, stdout=subprocess.PIPE).stdout)


def race(ct: rd.CT, side: int, together: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        bench(side, "--export", folder)
        workload = Workload(Path(folder))
    beams = []
    for view in workload.views:
        across, down = workload.pixel_mm * np.array(view["right"]), -workload.pixel_mm * np.array(view["up"])
        first_pixel = workload.isocenter_mm - (side - 1) / 2 * (across + down)
        beams.append(rd.Beam.from_vectors(view["source_mm"], first_pixel, across, down))
    batches = [slice(first, first + together) for first in range(0, len(beams), together)]

    def own(views: slice) -> torch.Tensor:
        return torch.from_dlpack(ct.render(beams[views], size=(side, side), on_gpu=True))

    errors_mm = workload.errors_mm(list(own(slice(None)).cpu().numpy()), "linear")
    if any(error > limit for error, limit in zip(errors_mm, POOLED_CONTRACT_MM, strict=True)):
        raise SystemExit(f"raydepth misses the contract: {errors_mm}")
    peer = NanoDrr(workload)
    samples = peer.fewest_samples()
    own_ms = median_ms([partial(own, views) for views in batches]) / together
    peer_ms = median_ms([peer.caster(views, samples) for views in batches]) / together
    # It may be quicker a view at a time.
    peer_ms = min(peer_ms, median_ms([peer.caster(slice(view, view + 1), samples) for view in range(len(beams))]))
    print(f"{side}x{side}, {together} a call: {own_ms:.3f} ms a view", end="; ")
    print(f"nanoDRR with {samples} samples {peer_ms:.3f} ms, {peer_ms / own_ms:.1f}x")


def overhead(ct: rd.CT) -> None:
    """For a ray that misses, where the call is all that there is."""
    native_us = 1000 * bench(1)["call_ms"]["median"]
    beam, times_us = rd.Beam(isocenter=(9000, 0, 0)), []
    for _ in range(200):
        start = time.perf_counter()
        ct.render(beam, size=(1, 1))
        times_us.append(1e6 * (time.perf_counter() - start))
    print(f"A call: {statistics.median(times_us):.1f} us from Python, {native_us:.1f} us from C++")


def main() -> None:
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    ct = rd.load(sys.argv[1], backend="cuda")
    race(ct, 1024, 1)
    race(ct, 200, 24)
    overhead(ct)


if __name__ == "__main__":
    main()
