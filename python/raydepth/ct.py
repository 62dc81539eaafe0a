"""A CT on a back end, and what can be asked of it."""

import os
import warnings
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from raydepth import _core
from raydepth.beam import Beam
from raydepth.results import AngleMap, Depths, Floats, Geometry, Mesh, Profile, RayPoints
from raydepth.source import Path, Source

type Backend = Literal["auto", "cuda", "cpu"]
type Interpolation = Literal["linear", "nearest"]
type Beams = Beam | Sequence[Beam]
type Structure = Path | NDArray[Any] | None
type Array = Any
"""A NumPy array or, with `on_gpu`, a GpuArray."""

_USUAL_BEAM = Beam()


class CTWarning(UserWarning):
    """Something about the CT or its plan that bears on the results."""


def _natives(beams: Beams) -> list[_core.Beam]:
    return [beams._native] if isinstance(beams, Beam) else [beam._native for beam in beams]


def _depths(figures: tuple[list[list[float]], list[str]], shape: tuple[int, ...]) -> Depths:
    mean, most, least, spread = np.array(figures[0]).T.reshape(4, *shape)
    return Depths(mean, most, least, spread, np.array(figures[1]).reshape(shape))


def _points(rows: ArrayLike) -> RayPoints:
    columns = np.asarray(rows, float).T
    return RayPoints(columns[0], columns[1:4].T, *columns[4:])


class CT:
    """A calibrated CT that stays ready for rays until it is deleted. `load` and `from_array` make one.

    Several threads may use it at once.
    """

    def __init__(self, study: _core.Study, axes: Sequence[int] = (0, 1, 2)) -> None:
        """`axes` says, for each axis of the user's arrays, which of the engine's (z, y, x) it is."""
        self._study = study
        self._axes = tuple(axes)
        self._aimed_at: dict[tuple[str, str], _core.Study] = {}
        for note in study.notes:
            warnings.warn(note, CTWarning, stacklevel=3)

    @property
    def values(self) -> NDArray[Any]:
        """The voxels in HU, read-only. Those of a file are indexed [slice, row, column]."""
        return self._study.values.transpose(self._axes)

    @property
    def affine(self) -> Floats:
        """The 4x4 matrix from an index of `values` to patient mm (LPS)."""
        return np.array(self._study.affine)[:, [2 - axis for axis in self._axes] + [3]]

    @property
    def backend(self) -> str:
        """Either cuda or cpu."""
        return self._study.backend

    @property
    def calibration(self) -> str:
        return self._study.calibration

    @property
    def plan_beams(self) -> list[str]:
        """What `load` would take as `beam`."""
        return self._record_names[0]

    @property
    def structures(self) -> list[str]:
        return self._record_names[1]

    @property
    def poses(self) -> list[Beam]:
        """Those of the plan's beam that it was loaded with: one, or several along an arc."""
        return [Beam(*angles, isocenter=isocenter) for *angles, isocenter in self._study.poses()]

    def render(
        self,
        beams: Beams = _USUAL_BEAM,
        *,
        size: Sequence[int] = (1024, 1024),
        pixel: float | None = None,
        stop: float | None = None,
        interpolation: Interpolation = "linear",
        mode: Literal["depth", "drr", "mip", "volume", "surface"] = "depth",
        energy: float = 60,
        preset: str = "bone",
        transfer: Sequence[tuple[float, float, int]] = (),
        level: float = 300,
        structure: Structure = None,
        to: Literal["end", "proximal", "distal"] = "end",
        rgb: bool = False,
        colours: str | None = None,
        window: Sequence[float] | None = None,
        block: Sequence[int] | None = None,
        on_gpu: bool = False,
    ) -> Array:
        """An image of float32 [row, column], or for several beams [view, row, column]. `size` is (width, height).

        The arguments are the command line's options, and `transfer` holds (HU, opacity, 0xRRGGBB). With `rgb`,
        `colours` or `window`, and always for a volume, it is the picture: uint8 with one more axis.
        """
        is_picture = rgb or mode == "volume" or colours is not None or window is not None
        by_depth = not is_picture or colours is not None or window is not None
        if to != "end" and mode != "depth":
            raise _core.UsageError("only the depth mode ends its rays on a structure")
        study = self._study if to == "end" and structure is None else self._aimed(structure, to)
        image = (size, pixel, stop, interpolation)
        look = (mode, energy, preset, transfer, level, by_depth)
        palette = (colours or "") if is_picture else None
        return _core.render(
            study, _natives(beams), not isinstance(beams, Beam), image, look, block, on_gpu, palette, window
        )

    def geometry(
        self, beams: Beams = _USUAL_BEAM, *, size: Sequence[int] = (1024, 1024), pixel: float | None = None
    ) -> list[Geometry]:
        """The views that `render` casts for these arguments."""
        views = _core.geometry(self._study, _natives(beams), (size, pixel, None, "linear"))
        return [Geometry._make((*np.array(vectors), np.array(columns).T, *flags)) for vectors, columns, *flags in views]

    def depth_volume(self, beam: Beam, *, interpolation: Interpolation = "linear", on_gpu: bool = False) -> Array:
        """The depth from the source to every voxel's centre, as float32, indexed like `values`."""
        if (share := _core.share_through_edge(self._study, beam._native)) > 0:
            message = f"about {share:.0%} of the patient is reached through the scan's edge, and reads too shallow"
            warnings.warn(message, CTWarning, stacklevel=2)
        return _core.depth_volume(self._study, beam._native, interpolation, on_gpu, self._axes)

    def profile(
        self, beam: Beam = _USUAL_BEAM, offset: Sequence[float] = (0, 0), *, interpolation: Interpolation = "linear"
    ) -> Profile:
        """The ray that passes `offset` mm right of and above the isocenter."""
        rows, entry, leaving, at_isocenter, fault = _core.profile(self._study, beam._native, offset, interpolation)
        entry_point, exit_point = (None if row is None else _points(row) for row in (entry, leaving))
        return Profile(_points(np.reshape(rows, (-1, 8))), entry_point, exit_point, _points(at_isocenter), fault)

    def target_depths(
        self, beams: Beams = _USUAL_BEAM, structure: Structure = None, *, interpolation: Interpolation = "linear"
    ) -> Depths:
        """Of a structure, a mask file, or an array like `values` that is 0 outside. With none, of the isocenter."""
        natives = _natives(beams)
        figures = _core.target_depths(self._aimed(structure, "end"), natives, interpolation)
        return _depths(figures, () if isinstance(beams, Beam) else (len(natives),))

    def angle_map(
        self,
        structure: Structure = None,
        *,
        gantry: ArrayLike | None = None,
        couch: ArrayLike | None = None,
        beam: Beam = _USUAL_BEAM,
        interpolation: Interpolation = "linear",
    ) -> AngleMap:
        """`target_depths` for every pair of angles, by default as `raydepth angles` takes them."""
        ranges = [None if each is None else np.asarray(each, float).ravel().tolist() for each in (gantry, couch)]
        study = self._aimed(structure, "end")
        gantries, couches, figures = _core.angle_map(study, beam._native, ranges[0], ranges[1], interpolation)
        return AngleMap(np.array(gantries), np.array(couches), _depths(figures, (len(couches), len(gantries))))

    def surface(self, level: float = 300) -> Mesh:
        """The closed surface around the voxels that reach `level` HU, in patient mm."""
        return Mesh(*_core.surface(self._study, level))

    @cached_property
    def _record_names(self) -> tuple[list[str], list[str]]:
        return self._study.record_names()

    def _aimed(self, structure: Structure, to: str) -> _core.Study:
        if structure is None or isinstance(structure, str | os.PathLike):
            name = os.fspath(structure or "")
            # A mask file may have changed, but the CT's own structures are read once.
            if os.path.exists(name.rsplit(":", 1)[0]) or (name, to) not in self._aimed_at:
                self._aimed_at[name, to] = _core.aimed(self._study, name, None, to)
                for note in set(self._aimed_at[name, to].notes) - set(self._study.notes):
                    warnings.warn(note, CTWarning, stacklevel=3)
            return self._aimed_at[name, to]
        mask = np.asarray(structure)
        if mask.shape != self.values.shape or not ((mask == 0) | (mask == mask.max())).all():
            raise _core.UsageError(f"a mask must have the shape {self.values.shape}, and one value besides 0")
        return _core.aimed(self._study, "", np.ascontiguousarray(mask.transpose(np.argsort(self._axes)), bool), to)


def load(source: Source | Path, *, backend: Backend = "auto", gpu: int = 0, **options: Any) -> CT:
    """Opens whatever the command line does. `options` are the fields of Source."""
    described = Source(**{**vars(source), **options}) if isinstance(source, Source) else Source(source, **options)
    return CT(_core.open_study(described, backend, gpu, None))


def from_array(
    values: ArrayLike,
    affine: ArrayLike,
    *,
    space: Literal["LPS", "RAS"],
    backend: Backend = "auto",
    gpu: int = 0,
    **options: Any,
) -> CT:
    """Copies a 3D array of HU, whose index the 4x4 `affine` takes to mm. `options` are the fields of Source.

    `space` has no default, since a wrong guess would swap left and right: DICOM and ITK use LPS, and nibabel RAS.
    """
    array, matrix = np.asarray(values), np.array(affine, float)
    if array.ndim != 3 or array.dtype.kind not in "biuf":
        raise _core.UsageError(
            f"the values must be real numbers along 3 axes, not {array.dtype} in the shape {array.shape}"
        )
    if matrix.shape != (4, 4) or not np.isfinite(matrix).all() or not np.allclose(matrix[3], [0, 0, 0, 1]):
        raise _core.UsageError("the affine must be a finite 4x4 matrix whose last row is 0, 0, 0, 1")
    if space not in ("LPS", "RAS"):
        raise _core.UsageError(f"space must be LPS or RAS, not {space!r}")
    if space == "RAS":
        matrix[:2] *= -1

    # The engine is quickest with x, y and z in that order, and the result then owes nothing to the array's own.
    leaning = abs(matrix[:3, :3]) / np.maximum(np.linalg.norm(matrix[:3, :3], axis=0), 1e-300)
    z = int(leaning[2].argmax())
    y, x = sorted({0, 1, 2} - {z}, key=lambda axis: leaning[0, axis])
    voxels = np.ascontiguousarray(array.transpose(z, y, x), np.int16 if array.dtype == np.int16 else np.float32)
    described = Source("the array", **options)
    study = _core.open_study(described, backend, gpu, (voxels, matrix[:, [x, y, z, 3]].tolist()))
    return CT(study, np.argsort([z, y, x]).tolist())
