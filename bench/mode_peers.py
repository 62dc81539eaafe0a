#!/usr/bin/env python3
"""Runs `raydepth bench --modes` on the CPU, and then a peer on the same volume and cores.

usage: bench/mode_peers.py vtk|scikit-image INPUT [PICTURES]

Each is `pip install` of its name. VTK needs a display, and saves its first view of each preset in the folder PICTURES.
Both need an axis-aligned CT.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from program import RAYDEPTH


def time_ms(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


def compare(name: str, own_ms: float, peer_ms: float) -> None:
    print(f"{name}: raydepth {own_ms:.0f} ms, the peer {peer_ms:.0f} ms, {peer_ms / own_ms:.1f}x")


def run_vtk(hu: NDArray[np.int16], workload: dict[str, Any], own: dict[str, Any]) -> None:
    """Its fixed-point ray caster, shaded and trilinear, with a ray a pixel and raydepth's step."""
    import vtk
    from vtk.util.numpy_support import numpy_to_vtk

    spacing_mm = np.diag(workload["steps_mm"])
    step_mm = min(spacing_mm) / 2
    image = vtk.vtkImageData(dimensions=workload["voxels"], spacing=spacing_mm, origin=workload["origin_mm"])
    image.GetPointData().SetScalars(numpy_to_vtk(hu.ravel()))
    mapper = vtk.vtkFixedPointVolumeRayCastMapper(auto_adjust_sample_distances=False, sample_distance=step_mm)
    mapper.SetInputData(image)
    looks = vtk.vtkVolumeProperty(shade=True, ambient=0.2, diffuse=0.8, specular=0.22, specular_power=32)
    looks.SetInterpolationTypeToLinear()
    renderer = vtk.vtkRenderer()
    renderer.AddVolume(vtk.vtkVolume(mapper=mapper, property=looks))
    window = vtk.vtkRenderWindow(size=workload["size"], off_screen_rendering=True, multi_samples=0)
    window.AddRenderer(renderer)

    def render(view: dict[str, Any]) -> None:
        sad_mm = np.linalg.norm(np.subtract(view["source_mm"], workload["isocenter_mm"]))
        camera = renderer.GetActiveCamera()
        camera.position, camera.focal_point, camera.view_up = view["source_mm"], workload["isocenter_mm"], view["up"]
        camera.view_angle = 2 * np.degrees(np.arctan(workload["size"][1] * workload["pixel_mm"] / 2 / sad_mm))
        renderer.ResetCameraClippingRange()
        window.Render()

    own_ms = {each["look"]: each["ms"]["median"] for each in own["modes"]}
    for preset, transfer in workload["presets"].items():
        colours, opacities = vtk.vtkColorTransferFunction(), vtk.vtkPiecewiseFunction()
        for level, opacity, colour in (point.split(":") for point in transfer.split(",")):
            colours.AddRGBPoint(float(level), *(byte / 255 for byte in bytes.fromhex(colour)))
            opacities.AddPoint(float(level), float(opacity))
        looks.SetColor(colours)
        looks.SetScalarOpacity(opacities)
        render(workload["views"][0])  # It prepares its gradients and tables here.
        for folder in sys.argv[3:]:
            writer = vtk.vtkPNGWriter(file_name=f"{folder}/vtk-{preset}.png")
            (vtk.vtkWindowToImageFilter(input=window) >> writer).update()
            writer.Write()
        peer_ms = statistics.median(time_ms(partial(render, view)) for view in workload["views"])
        compare(preset, own_ms[f"volume, {preset}"], peer_ms)


def run_scikit_image(hu: NDArray[np.int16], _workload: dict[str, Any], own: dict[str, Any]) -> None:
    from skimage.measure import marching_cubes

    floats = hu.astype(np.float32)
    for mesh in own["meshes"]:
        peer_ms = min(time_ms(partial(marching_cubes, floats, mesh["level"] - 0.5)) for _ in range(2))
        compare(f"level {mesh['level']:g}", mesh["ms"]["median"], peer_ms)


def main() -> None:
    peers = {"vtk": run_vtk, "scikit-image": run_scikit_image}
    if len(sys.argv) not in (3, 4) or sys.argv[1] not in peers:
        raise SystemExit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        command = [str(RAYDEPTH), "bench", sys.argv[2], "--modes", "--backend", "cpu", "--json", "--export", folder]
        own = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
        workload = json.loads(Path(folder, "workload.json").read_text())
        hu = np.fromfile(Path(folder, "hu.raw"), np.int16).reshape(workload["voxels"][::-1])
    peers[sys.argv[1]](hu, workload, own)


if __name__ == "__main__":
    main()
