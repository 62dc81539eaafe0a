"""How to open a CT."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike

type Path = str | PathLike[str]


@dataclass(frozen=True)
class Source:
    """Where a CT is, and all that is said about it. It holds no voxels, so it is cheap to pickle.

    Each field is the command line's option of the same name.
    """

    path: Path
    series: int | str | None = None
    fill_gaps: bool = False
    slope: float | None = None
    intercept: float | None = None
    calibration: Path | None = None

    dims: Sequence[int] | None = None
    type: str | None = None
    spacing: Sequence[float] | None = None
    byte_order: str | None = None
    header_bytes: int = 0

    plan: Path | None = None
    beam: int | str | None = None
    """Whatever a Beam leaves out comes from this beam of the plan."""
    structures: Path | None = None
    body: Path | None = None
    overrides: Sequence[tuple[str, float]] = ()
    """Structures and their densities. Where they overlap, the later one counts."""
    crop: Sequence[tuple[float | None, float | None]] | None = None
    """A range for each of x, y and z. An end that is None is open."""
    ignore_scan_edge: bool = False

    compare: Path | None = None
    """With this or a shift, every depth is a difference."""
    compare_series: int | str | None = None
    shift: Sequence[float] | None = None
