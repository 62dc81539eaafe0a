"""Where rays come from."""

from dataclasses import KW_ONLY, dataclass, field, fields
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from raydepth import _core

type Numbers = tuple[float, ...]


def _numbers(values: ArrayLike, shape: tuple[int, ...], name: str) -> Any:  # noqa: ANN401
    """As nested tuples, which can be hashed."""
    array = np.asarray(values, float)
    if array.shape != shape or not np.isfinite(array).all():
        raise _core.UsageError(f"{name} must be finite numbers in the shape {shape}, not {values!r}")
    return tuple(array.tolist()) if array.ndim == 1 else tuple(map(tuple, array.tolist()))


@dataclass(frozen=True)
class Beam:
    """A source and its rays, by IEC 61217 angles or by the side that `view` names. It can be pickled.

    What is left out comes from the plan's beam, if the CT was loaded with one. Otherwise the beam comes from the front,
    with its source 1000 mm from the volume's centre.
    """

    gantry: float | None = None
    couch: float | None = None
    collimator: float | None = None
    _: KW_ONLY
    view: Literal["ap", "pa", "left", "right", "superior", "inferior"] | None = None
    isocenter: ArrayLike | None = None
    sad: float | None = None
    position: str | None = None
    parallel: bool = False
    vectors: tuple[Numbers, ...] | None = None
    matrix: tuple[Numbers, ...] | None = None
    _native: _core.Beam = field(init=False, repr=False, compare=False)

    @classmethod
    def from_vectors(
        cls,
        source: ArrayLike,
        first_pixel: ArrayLike,
        column_step: ArrayLike,
        row_step: ArrayLike,
        *,
        parallel: bool = False,
        isocenter: ArrayLike | None = None,
    ) -> Self:
        """Rays from `source` through the pixels at `first_pixel + column * column_step + row * row_step`."""
        named = {"source": source, "first_pixel": first_pixel, "column_step": column_step, "row_step": row_step}
        vectors = tuple(_numbers(vector, (3,), name) for name, vector in named.items())
        return cls(vectors=vectors, parallel=parallel, isocenter=isocenter)

    @classmethod
    def from_matrix(cls, matrix: ArrayLike, *, isocenter: ArrayLike | None = None) -> Self:
        """By the 3x4 matrix that takes (x, y, z, 1) to a multiple of (column, row, 1). It faces the isocenter."""
        return cls(matrix=_numbers(matrix, (3, 4), "matrix"), isocenter=isocenter)

    def __post_init__(self) -> None:
        isocenter = None if self.isocenter is None else _numbers(self.isocenter, (3,), "isocenter")
        pose = (self.gantry, self.couch, self.collimator, self.view)
        if (self.vectors or self.matrix) and any(each is not None for each in (*pose, self.sad, self.position)):
            raise _core.UsageError("a beam from vectors or a matrix takes no angles, view, sad or position")
        if self.matrix is not None:
            native = _core.beam_from_matrix(self.matrix, isocenter)
        elif self.vectors is not None:
            native = _core.beam_from_vectors(self.vectors, self.parallel, isocenter)
        else:
            native = _core.beam_from_angles(*pose, isocenter, self.sad, self.position, self.parallel)
        object.__setattr__(self, "isocenter", isocenter)
        object.__setattr__(self, "_native", native)

    def __getstate__(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self) if each.init}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self.__post_init__()
