#!/usr/bin/env python3
"""Runs `raydepth bench`, and then a peer on the same densities, rays and reference pixels.

usage: bench/peers.py plastimatch|nanodrr|pyradplan INPUT

All need NumPy. Plastimatch runs on the CPU: `apt install plastimatch`, and an axis-aligned CT.
nanoDRR runs on the GPU: PyTorch with CUDA, and `pip install --no-deps nanodrr==0.1.7 jaxtyping wadler-lindig`.
pyRadPlan makes a depth volume on the CPU: `pip install pyradplan==0.10.2`, and an axis-aligned CT.
"""

import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any
from unittest.mock import MagicMock

import numpy as np
from numpy.typing import NDArray
from program import RAYDEPTH

POOLED_CONTRACT_MM = (0.05, 0.3, 1.0)


class Workload:
    """What `raydepth bench --export` writes."""

    def __init__(self, folder: Path) -> None:
        described = json.loads((folder / "workload.json").read_text())
        self.folder = folder
        self.density = np.fromfile(folder / "density.raw", np.float32).reshape(described["voxels"][::-1])
        self.steps_mm = np.array(described["steps_mm"]).T
        self.origin_mm = np.array(described["origin_mm"])
        self.isocenter_mm = np.array(described["isocenter_mm"])
        self.width, self.height = described["size"]
        self.pixel_mm: float = described["pixel_mm"]
        self.views: list[dict[str, Any]] = described["views"]
        self.volume: dict[str, Any] = described["volume"]

    def errors_mm(self, maps: Sequence[NDArray[np.float32]], interpolation: str) -> list[float]:
        """The mean, 99% and 99.9%."""
        exact = [np.array(view[interpolation]) for view in self.views]
        gaps = [abs(each.ravel()[at[:, 0].astype(int)] - at[:, 1]) for each, at in zip(maps, exact, strict=True)]
        pooled = np.concatenate(gaps)
        return [float(pooled.mean()), *np.quantile(pooled, [0.99, 0.999]).tolist()]


def report(name: str, times_ms: list[float], errors_mm: list[float]) -> None:
    low, *_, high = statistics.quantiles(times_ms, n=10)
    errors = " / ".join(f"{error:.4f}" for error in errors_mm)
    print(f"{name}: {statistics.median(times_ms):.3f} ms a view ({low:.3f} to {high:.3f}), error {errors} mm")


def words(numbers: NDArray[np.float64] | Sequence[float]) -> str:
    return " ".join(str(number) for number in numbers)


def run_plastimatch(workload: Workload) -> None:
    spacing_mm = np.diag(workload.steps_mm)
    if not np.allclose(workload.steps_mm, np.diag(abs(spacing_mm))):
        raise SystemExit("Plastimatch needs a CT whose axes are the patient's")
    padded = np.pad(workload.density, 1)  # It drops a boundary voxel.
    header = (
        f"ObjectType = Image\nNDims = 3\nBinaryData = True\nDimSize = {words(padded.shape[::-1])}\n"
        f"Offset = {words(workload.origin_mm - spacing_mm)}\nElementSpacing = {words(spacing_mm)}\n"
        "ElementType = MET_FLOAT\nElementDataFile = LOCAL\n"
    )
    (workload.folder / "density.mha").write_bytes(header.encode() + padded.tobytes())

    times_ms, maps = [], []
    for view in workload.views:
        towards_source = view["source_mm"] - workload.isocenter_mm
        sad_mm = float(np.linalg.norm(towards_source))
        size = np.array([workload.width, workload.height])
        command = f"plastimatch drr -P none -i exact -s 10 -t raw --sad {sad_mm} --sid {2 * sad_mm} -O view".split()
        command += ["-r", words(size), "-z", words(2 * workload.pixel_mm * size), "-o", words(workload.isocenter_mm)]
        command += ["-n", words(towards_source / sad_mm), "--vup", words(view["up"]), "density.mha"]
        output = subprocess.run(command, cwd=workload.folder, check=True, capture_output=True, text=True).stdout
        # Its own clock leaves loading out.
        found = re.search(r"Total time: ([0-9.]+)", output)
        if found is None:
            raise SystemExit(f"Plastimatch reported no time:\n{output}")
        times_ms.append(1000 * float(found[1]))
        maps.append(np.fromfile(workload.folder / "view0000.raw", np.float32))
    report("Plastimatch, nearest", times_ms, workload.errors_mm(maps, "nearest"))


class NanoDrr:
    """Its fused kernel alone, on rays made beforehand."""

    def __init__(self, workload: Workload) -> None:
        # The package imports these for its file readers and poses, which take no part here.
        for unused in ("torchio", "roma", "platformdirs"):
            sys.modules.setdefault(unused, MagicMock())
        import torch
        from nanodrr.drr.backends import load_backend

        on_gpu = partial(torch.tensor, dtype=torch.float32, device="cuda")
        # Points are given from the isocenter, where float32 is precise.
        to_index = np.linalg.inv(workload.steps_mm)
        matrix = np.column_stack([to_index, to_index @ (workload.isocenter_mm - workload.origin_mm)])
        rows, columns = np.indices((workload.height, workload.width)).reshape(2, -1, 1)
        across, down = columns - (workload.width - 1) / 2, rows - (workload.height - 1) / 2
        sources = np.array([[view["source_mm"] - workload.isocenter_mm] for view in workload.views])
        planes = [across * view["right"] - down * view["up"] for view in workload.views]
        targets = 2 * workload.pixel_mm * np.array(planes) - sources
        self.rays = [on_gpu(each) for each in (np.array(len(sources) * [matrix]), sources, targets)]
        self.lengths_mm = on_gpu(np.linalg.norm(targets - sources, axis=2))
        self.workload, self.density, self.march = workload, on_gpu(workload.density), load_backend("triton")

    def caster(self, views: slice, samples: int) -> Callable[[], Any]:
        rays = [each[views] for each in (*self.rays, self.lengths_mm / samples)]
        return partial(self.march, self.density, self.density, *rays, samples, 1, self.workload.width, False)

    def errors_mm(self, samples: int) -> list[float]:
        return self.workload.errors_mm(self.caster(slice(None), samples)().cpu().numpy(), "linear")

    def fewest_samples(self) -> int:
        """That meet the contract."""
        for samples in range(100, 2001, 25):
            if all(error <= limit for error, limit in zip(self.errors_mm(samples), POOLED_CONTRACT_MM, strict=True)):
                return samples
        raise SystemExit("nanoDRR misses the contract even with 2000 samples")


def run_nanodrr(workload: Workload) -> None:
    import torch

    peer = NanoDrr(workload)
    samples = peer.fewest_samples()
    casters = [peer.caster(slice(view, view + 1), samples) for view in range(len(workload.views))]
    clocks = [torch.cuda.Event(enable_timing=True) for _ in range(len(casters) + 1)]
    for _ in range(2):  # The first pays for compiling.
        # With the GPU kept busy meanwhile, Python's time is not counted.
        torch.cuda._sleep(50_000_000)
        clocks[0].record()
        for cast, clock in zip(casters, clocks[1:], strict=True):
            cast()
            clock.record()
        torch.cuda.synchronize()
    times_ms = [start.elapsed_time(end) for start, end in pairwise(clocks)]
    report(f"nanoDRR, {samples} samples", times_ms, peer.errors_mm(samples))


def run_pyradplan(workload: Workload) -> None:
    """Times its depth cube, in a field that covers the whole volume."""
    import SimpleITK
    from pyRadPlan.geometry.lps import get_beam_rotation_matrix
    from pyRadPlan.raytracer import RayTracerSiddon

    cube = SimpleITK.GetImageFromArray(workload.density)
    cube.SetSpacing(np.diag(workload.steps_mm).tolist())
    cube.SetOrigin(workload.origin_mm.tolist())
    source = workload.volume["source_mm"] - workload.isocenter_mm
    sad_mm, gantry_deg = float(np.linalg.norm(source)), float(np.degrees(np.arctan2(source[0], -source[1])))
    corners = (np.indices((2, 2, 2)).reshape(3, -1).T - 0.5) * workload.density.shape[::-1] @ workload.steps_mm.T
    across, beyond, up = (corners @ get_beam_rotation_matrix(gantry_deg, 0.0)).T
    tracer = RayTracerSiddon([cube])
    tracer.lateral_cut_off = float(max(np.hypot(across, up) * sad_mm / (sad_mm + beyond)))
    beam = {
        "gantry_angle": gantry_deg,
        "sad": sad_mm,
        "iso_center": workload.isocenter_mm,
        "source_point": source,
        "source_point_bev": np.array([0, -sad_mm, 0]),
        "rays": [{"beamlets": [], "ray_pos_bev": np.zeros(3), "ray_pos": np.zeros(3)}],
    }
    times_s = []
    for _ in range(2):  # The first may pay for compiling.
        start = time.perf_counter()
        depths = tracer.trace_cubes_array(beam)[0]
        times_s.append(time.perf_counter() - start)
    exact = np.array(workload.volume["nearest"])
    gaps = abs(np.asarray(depths).ravel()[exact[:, 0].astype(int)] - exact[:, 1])
    errors = " / ".join(f"{error:.4f}" for error in [np.nanmean(gaps), *np.nanquantile(gaps, [0.99, 0.999])])
    print(f"pyRadPlan, a depth volume: {min(times_s):.2f} s, error {errors} mm, {np.isnan(gaps).mean():.1%} untraced")


def main() -> None:
    peers = {
        "plastimatch": ("cpu", run_plastimatch),
        "nanodrr": ("cuda", run_nanodrr),
        "pyradplan": ("cpu", run_pyradplan),
    }
    if len(sys.argv) != 3 or sys.argv[1] not in peers:
        raise SystemExit(__doc__)
    backend, run_peer = peers[sys.argv[1]]
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([RAYDEPTH, "bench", sys.argv[2], "--backend", backend, "--export", folder], check=True)
        run_peer(Workload(Path(folder)))


if __name__ == "__main__":
    main()
