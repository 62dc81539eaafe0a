#!/usr/bin/env python3
"""Draws the CSV of `raydepth bench --blocks` as a heat map. It needs Matplotlib.

usage: bench/plot_blocks.py BLOCKS.csv OUT.png TITLE
"""

import sys

import numpy as np
from matplotlib import pyplot as plt
from matplotlib.colors import LogNorm


def main() -> None:
    if len(sys.argv) != 4:
        raise SystemExit(__doc__)
    block_x, block_y, times_ms = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1, usecols=(0, 1, 2), unpack=True)
    columns, rows = np.log2(block_x).astype(int), np.log2(block_y).astype(int)
    cells = np.full((rows.max() + 1, columns.max() + 1), np.nan)
    cells[rows, columns] = times_ms
    best_ms = times_ms.min()

    figure, axes = plt.subplots(figsize=(7.5, 4.6), layout="constrained")
    axes.imshow(cells, origin="lower", aspect="auto", cmap="viridis_r", norm=LogNorm(best_ms, 3 * best_ms))
    for column, row, ms in zip(columns, rows, times_ms, strict=True):
        ink = "black" if ms < 1.7 * best_ms else "white"
        axes.text(column, row, f"{ms:.3g}", ha="center", va="center", size=9, color=ink)
    axes.set_xticks(columns, block_x.astype(int).astype(str))
    axes.set_yticks(rows, block_y.astype(int).astype(str))
    axes.set(xlabel="block x", ylabel="block y", title=sys.argv[3])
    axes.spines[:].set_visible(False)
    figure.savefig(sys.argv[2], dpi=110)


if __name__ == "__main__":
    main()
