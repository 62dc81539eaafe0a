"""Radiological depth, radiographs and pictures along rays through a CT, on CUDA or on the CPU.

Space is DICOM's patient system (LPS), lengths are in mm, and angles are in degrees.
"""

from raydepth._core import Error, GpuError, UsageError, gpus
from raydepth._core import version as __version__
from raydepth.beam import Beam
from raydepth.ct import CT, CTWarning, from_array, load
from raydepth.results import AngleMap, Depths, Geometry, GpuArray, Mesh, Profile, RayPoints
from raydepth.source import Source

__all__ = [
    "CT",
    "AngleMap",
    "Beam",
    "CTWarning",
    "Depths",
    "Error",
    "Geometry",
    "GpuArray",
    "GpuError",
    "Mesh",
    "Profile",
    "RayPoints",
    "Source",
    "UsageError",
    "__version__",
    "from_array",
    "gpus",
    "load",
]
