#!/usr/bin/env python3
"""Times raydepth from its start to a first small picture, beside SimpleITK merely loading the same DICOM series.

usage: bench/loading.py DICOM_FOLDER...

It needs SimpleITK. Each folder must hold one series.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time

import SimpleITK as sitk
from program import RAYDEPTH

RUNS = 5
# In a process of its own, so that its memory is not counted as raydepth's. Starting Python is left out of its time.
LOAD = """import sys, time, SimpleITK as sitk
start = time.perf_counter()
sitk.ReadImage(sitk.ImageSeriesReader.GetGDCMSeriesFileNames(sys.argv[1]))
print(time.perf_counter() - start)"""


def simpleitk_seconds(folder: str) -> float:
    return float(subprocess.run([sys.executable, "-c", LOAD, folder], check=True, capture_output=True).stdout)


def raydepth_seconds_and_bytes(folder: str) -> tuple[float, int]:
    with tempfile.TemporaryDirectory() as scratch:
        command = [RAYDEPTH, "render", folder, "--backend", "cpu", "--size", "128x128", "-o", f"{scratch}/a.png"]
        start = time.perf_counter()
        process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            raise SystemExit(f"this failed: {' '.join(command)}")
        return time.perf_counter() - start, usage.ru_maxrss * 1024


def main() -> None:
    if len(sys.argv) < 2:
        raise SystemExit(__doc__)
    for folder in sys.argv[1:]:
        runs = [(simpleitk_seconds(folder), *raydepth_seconds_and_bytes(folder)) for _ in range(RUNS)]
        theirs, ours, peak = (statistics.median(column) for column in zip(*runs, strict=True))
        print(
            f"{folder}: SimpleITK {sitk.Version.VersionString()} {theirs:.2f} s, raydepth {ours:.2f} s "
            f"({theirs / ours:.1f}x), peak {peak / 1e6:.0f} MB"
        )


if __name__ == "__main__":
    main()
