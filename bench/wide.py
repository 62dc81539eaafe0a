#!/usr/bin/env python3
"""Times sizes, volumes and views far from the orbit workload, and prints a Markdown table.

usage: bench/wide.py cuda|cpu CT [OTHER_INPUT...]

Each case is cast by `raydepth bench`, saved by `raydepth render`, and, if there is a display, turned in the viewer.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from program import RAYDEPTH

PHANTOMS = ("32x32x32", "64x64x64", "524x340x1", "400x400x71", "512x512x284", "512x512x512", "1024x1024x700")
VIEWS = {
    "64x64": "--size 64x64",
    "256x256": "--size 256x256",
    "1024x1024": "",
    "4096x4096": "--size 4096x4096",
    "Zoomed to 100 mm": "--pixel 0.1",
    "Zoomed to 200 mm": "--pixel 0.2",
    "Parallel": "--parallel",
    "Source inside": "--sad 60 --pixel 0.2",
    "Stop plane": "--stop 0",
}


def run(*arguments: str) -> dict[str, Any]:
    finished = subprocess.run([RAYDEPTH, *arguments], check=False, capture_output=True, text=True)
    if finished.returncode != 0:
        raise SystemExit(f"raydepth {' '.join(arguments)} failed:\n{finished.stderr}")
    return dict(json.loads(finished.stdout))


def table_row(name: str, case: list[str], scratch: Path) -> str:
    cast = run("bench", *case, "--brief", "--json")["results"][0]
    errors = " / ".join(f"{error:.2g}" for error in cast["error_mm"].values())
    start = time.perf_counter()
    run("render", *case, "--json", "-o", str(scratch / "map.mha"))
    render_s = time.perf_counter() - start
    frame = ""
    if "DISPLAY" in os.environ and "--size" not in case:
        window = ["--size", "1920x1080", "--maximise", "beam", "--time-frames"]
        frame = f"{run(*case, *window)['whole_ms']['median']:.3g}"
    return f"| {name} | {cast['ms']['median']:.3g} | {errors} | {render_s:.2f} | {frame} |"


def write_solid_volume(folder: Path) -> list[str]:
    """Noise around water, with no air to skip. Returns the options that open it."""
    path = folder / "solid.raw"
    path.write_bytes(b"".join(random.Random(slice_).randbytes(512 * 512) for slice_ in range(284)))
    return [str(path), "--dims", "512x512x284", "--type", "uint8", "--spacing", "0.8,0.8,1.25", "--intercept", "-128"]


def main() -> None:
    if len(sys.argv) < 3:
        raise SystemExit(__doc__)
    backend, ct, *others = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        cases = {name: [ct, *options.split()] for name, options in VIEWS.items()}
        cases |= {f"`{Path(other).name}`": [other] for other in others}
        cases |= {f"`phantom:{size}`": [f"phantom:{size}"] for size in PHANTOMS}
        cases["No air"] = write_solid_volume(Path(folder))
        print("| Case | Cast, ms | Error, mm | `render`, s | Viewer's frame, ms |\n|---|---|---|---|---|")
        for name, case in cases.items():
            print(table_row(name, [*case, "--backend", backend], Path(folder)), flush=True)


if __name__ == "__main__":
    main()
