#!/usr/bin/env python3
"""Saves the depth of each patient's target from a ring of beams, on a Dask cluster.

A patient who fails is reported, and the rest finish. A second run does only what is missing.
"""

import argparse
import hashlib
import os
import sys
import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from distributed import Client, as_completed

import raydepth as rd


def result_name(source: rd.Source, beams: Sequence[rd.Beam], structure: str | None) -> str:
    """It names no patient, and changes with all that was asked."""
    return hashlib.sha256(repr((source, beams, structure)).encode()).hexdigest()[:16] + ".npz"


def measure(source: rd.Source, beams: Sequence[rd.Beam], structure: str | None) -> tuple[rd.Depths, list[str]]:
    """Runs on a worker, which reads the CT itself."""
    with warnings.catch_warnings(record=True) as notes:
        warnings.simplefilter("always", rd.CTWarning)
        return rd.load(source).target_depths(beams, structure), [str(note.message) for note in notes]


def save(path: Path, depths: rd.Depths) -> None:
    """Under its own name only once it is whole."""
    with tempfile.NamedTemporaryFile(dir=path.parent, prefix=".", delete=False) as draft:
        np.savez(draft, **depths._asdict())
    os.replace(draft.name, path)


def run_cohort(client: Client, sources: Sequence[rd.Source], structure: str | None, folder: Path) -> int:
    """Prints a line for each patient, and returns how many failed."""
    beams = [rd.Beam(gantry) for gantry in range(0, 360, 10)]
    folder.mkdir(parents=True, exist_ok=True)
    pending = {}
    for source in sources:
        path = folder / result_name(source, beams, structure)
        if path.exists():
            print(f"skipped {source.path!r}: {path.name}")
        else:
            pending[client.submit(measure, source, beams, structure, pure=False)] = source, path

    failures = 0
    for future in as_completed(pending):
        source, path = pending[future]
        try:
            depths, notes = future.result()
            save(path, depths)
            print(f"done {source.path!r}: {path.name}", *notes, sep="\n  ")
        except Exception as error:  # A worker that dies is one patient's failure too.
            failures += 1
            print(f"FAILED {source.path!r}: {error!r}")
    return failures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cts", nargs="+", type=os.path.abspath, help="paths that the workers can read")
    parser.add_argument("--output", "-o", required=True, type=Path, help="the folder for the results")
    parser.add_argument("--structure", help="the target (default: each volume's centre)")
    parser.add_argument("--scheduler", help="its address (default: one worker on this machine)")
    given = parser.parse_args()
    # One patient at a time: raydepth uses all of a GPU or a node by itself.
    local = {"n_workers": 1, "threads_per_worker": 1, "dashboard_address": None, "host": "127.0.0.1"}
    with Client(given.scheduler) if given.scheduler else Client(**local) as client:
        return min(run_cohort(client, [rd.Source(path) for path in given.cts], given.structure, given.output), 1)


if __name__ == "__main__":
    sys.exit(main())
