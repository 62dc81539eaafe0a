#!/usr/bin/env python3
"""Times Plastimatch's exact DRR on the orbit workload, beside raydepth's CPU back end.

usage: bench/plastimatch.py DICOM_FOLDER

It needs `plastimatch` on the PATH, NumPy and SimpleITK, and an axis-aligned CT.
"""

import math
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import SimpleITK as sitk

BUILD = Path(__file__).resolve().parent.parent / "build"
ELECTRON_DENSITY = ([-999, -90, -45, 0, 100, 350, 3000], [0.001, 0.95, 0.99, 1, 1.095, 1.199, 2.505])
SAD_MM, SID_MM, SIDE = 1000, 1500, 1024


def words(numbers: list[float]) -> str:
    return " ".join(str(number) for number in numbers)


def write_density(ct: sitk.Image, path: Path) -> None:
    density = sitk.GetImageFromArray(np.interp(sitk.GetArrayViewFromImage(ct), *ELECTRON_DENSITY).astype(np.float32))
    density.CopyInformation(ct)
    # Plastimatch drops a boundary voxel.
    sitk.WriteImage(sitk.ConstantPad(density, [1] * 3, [1] * 3), str(path))


def time_view(ct: sitk.Image, density: Path, view: int) -> float:
    """Milliseconds by Plastimatch's own clock, which leaves loading out."""
    azimuth, elevation = math.radians((view + 0.37) * 15), 0.35 * math.sin(1.7 * view)
    source = [math.sin(azimuth) * math.cos(elevation), -math.cos(azimuth) * math.cos(elevation), math.sin(elevation)]
    centre = ct.TransformContinuousIndexToPhysicalPoint([(size - 1) / 2 for size in ct.GetSize()])
    field_mm = 1.2 * max(ct.GetSize()[axis] * ct.GetSpacing()[axis] for axis in (0, 2)) * SID_MM / SAD_MM
    options = f"-P none -i exact -s 10 -t raw --sad {SAD_MM} --sid {SID_MM}".split()
    options += ["-r", words([SIDE] * 2), "-z", words([field_mm] * 2), "-o", words(centre), "-n", words(source)]
    options += ["--vup", "0 0 1", "-O", str(density.with_name("view")), str(density)]
    output = subprocess.run(["plastimatch", "drr", *options], check=True, capture_output=True, text=True).stdout
    found = re.search(r"Total time: ([0-9.]+)", output)
    if found is None:
        raise SystemExit(f"Plastimatch reported no time:\n{output}")
    return 1000 * float(found[1])


def main() -> None:
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    ct = sitk.ReadImage(sitk.ImageSeriesReader.GetGDCMSeriesFileNames(sys.argv[1]))
    with tempfile.TemporaryDirectory() as folder:
        density = Path(folder) / "density.mha"
        write_density(ct, density)
        times_ms = [time_view(ct, density, view) for view in range(24)]
    print(f"Plastimatch: median {statistics.median(times_ms):.0f} ms a view", flush=True)
    subprocess.run([BUILD / "raydepth_orbit", sys.argv[1], "cpu"], check=True)


if __name__ == "__main__":
    main()
