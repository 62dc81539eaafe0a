import os
import subprocess
from pathlib import Path

import pytest

import raydepth as rd

ROOT = Path(__file__).resolve().parents[2]


def need(kind, is_there, what):
    """Skips the test, saying what it lacks. Where RAYDEPTH_TEST_REQUIRE lists `kind`, that is a failure instead."""
    if not is_there:
        (pytest.fail if kind in os.environ.get("RAYDEPTH_TEST_REQUIRE", "") else pytest.skip)(f"needs {what}")


@pytest.fixture
def gpu():
    need("gpu", rd.gpus(), "a CUDA GPU")


@pytest.fixture(params=["cpu", "cuda"])
def backend(request):
    if request.param == "cuda":
        request.getfixturevalue("gpu")
    return request.param


@pytest.fixture(scope="session")
def head(tmp_path_factory):
    """A real CT, with an ion plan and its structures."""
    data = Path(os.environ.get("RAYDEPTH_DATA", ROOT.parent / "shared/data"))
    if (data / "head-plan").is_dir():
        return data / "head-plan"
    need("data", (data / "head-plan.tar.xz").exists(), "head-plan in RAYDEPTH_DATA")
    folder = tmp_path_factory.mktemp("data")
    subprocess.run(["tar", "xf", data / "head-plan.tar.xz", "-C", folder], check=True)
    return folder / "head-plan"
