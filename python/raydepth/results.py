"""What a CT gives back, where that is more than one array."""

from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.floating[Any]]


class GpuArray(Protocol):
    """A finished result on the GPU, for `torch.from_dlpack` or `cupy.from_dlpack`. Any stream may read it at once."""

    def __dlpack__(self, *, stream: int | None = None) -> object: ...
    def __dlpack_device__(self) -> tuple[int, int]: ...


class Geometry(NamedTuple):
    """One view. Its pixels lie in the isocenter plane. The first four members are what `Beam.from_vectors` takes."""

    source: Floats
    first_pixel: Floats
    column_step: Floats
    row_step: Floats
    matrix: Floats
    parallel: bool
    through_scan_edge: bool
    """Some rays enter the patient through a cut face of the scan, and read too shallow."""


class RayPoints(NamedTuple):
    """One point of a ray, or a row of them."""

    distance: Floats
    """From the source."""
    place: Floats
    hu: Floats
    density: Floats
    depth: Floats
    other_depth: Floats
    """In the other CT of a comparison, and otherwise NaN."""


class Profile(NamedTuple):
    """One ray, integrated exactly."""

    points: RayPoints
    entry: RayPoints | None
    """Where density first reaches 0.5. Its distance is the SSD."""
    exit: RayPoints | None
    at_isocenter: RayPoints
    fault: str
    """Why it is not to be trusted, or empty."""


class Depths(NamedTuple):
    """Of a target's voxels, in mm of water, with an element for each direction. Those that are masked are NaN."""

    mean: Floats
    max: Floats
    min: Floats
    spread: Floats
    masked: NDArray[np.str_]
    """The reason, or empty."""


class AngleMap(NamedTuple):
    gantry: Floats
    couch: Floats
    depths: Depths
    """Indexed [couch, gantry]."""


class Mesh(NamedTuple):
    vertices: NDArray[np.float32]
    triangles: NDArray[np.uint32]
    """Anticlockwise as seen from outside."""
