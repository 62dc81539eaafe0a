"""The raydepth that the scripts here time: the one on the PATH, or else the checkout's."""

import shutil
from pathlib import Path

RAYDEPTH = shutil.which("raydepth") or str(Path(__file__).resolve().parent.parent / "build" / "raydepth")
