import re
import subprocess
import sys

import numpy as np
import pytest
from conftest import ROOT


def save_block(path, half_width):
    voxels = np.full((20, 20, 20), -1000, "<i2")
    voxels[4:16, 10 - half_width : 10 + half_width, 4:16] = 0
    header = "NRRD0004\ntype: short\ndimension: 3\nsizes: 20 20 20\nspace: LPS\nendian: little\nencoding: raw\n"
    path.write_bytes(
        f"{header}space directions: (5,0,0) (0,5,0) (0,0,5)\nspace origin: (0,0,0)\n\n".encode() + voxels.tobytes()
    )


def test_a_bad_patient_is_reported_the_rest_finish_and_a_second_run_skips_them(tmp_path):
    save_block(tmp_path / "Thin.nrrd", 3)
    save_block(tmp_path / "Thick.nrrd", 7)
    (tmp_path / "Broken.nrrd").write_text("not a volume")

    def run():
        command = [sys.executable, ROOT / "examples/cohort.py", "Thin.nrrd", "Broken.nrrd", "Thick.nrrd", "-o", "out"]
        finished = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        lines = re.findall(r"^(\w+) '.*/(\w+)\.nrrd': (.*)$", finished.stdout, re.MULTILINE)
        return finished.returncode, {name: (outcome, more) for outcome, name, more in lines}

    status, first = run()
    assert (status, first["Broken"][0]) == (1, "FAILED") and "Broken.nrrd" in first["Broken"][1]
    for name, depth_mm in (("Thin", 15), ("Thick", 35)):
        assert np.load(tmp_path / "out" / first[name][1])["mean"][0] == pytest.approx(depth_mm, abs=0.1)
    saved = {path: path.stat().st_mtime_ns for path in (tmp_path / "out").iterdir()}
    assert len(saved) == 2 and not any("Thi" in path.name for path in saved)

    save_block(tmp_path / "Broken.nrrd", 5)
    status, second = run()
    assert status == 0
    assert {name: outcome for name, (outcome, _) in second.items()} == {
        "Thin": "skipped",
        "Thick": "skipped",
        "Broken": "done",
    }
    assert all(path.stat().st_mtime_ns == when for path, when in saved.items())
