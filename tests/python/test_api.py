import gc
import itertools
import json
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import raydepth as rd

CHEST = "phantom:64x64x48"
pytestmark = pytest.mark.filterwarnings("ignore::raydepth.CTWarning")


def centred(shape, spacing):
    affine = np.diag([*spacing, 1.0])
    affine[:3, 3] = -(np.array(shape) - 1) / 2 * spacing
    return affine


def block():
    """Water within 30, 40 and 20 mm of the origin along x, y and z, in air. It is indexed [x, y, z]."""
    values = np.full((40, 25, 30), -1000, np.int16)
    values[5:35, 4:20, 5:25] = 0
    affine = centred(values.shape, (2, 5, 2))
    affine[1, 3] += 2.5
    return values, affine


def command(folder, line):
    return json.loads(
        subprocess.run(["raydepth", *line.split(), "--json"], cwd=folder, check=True, capture_output=True).stdout
    )


@pytest.mark.parametrize(
    ("options", "arguments"),
    [
        ("--stop 10 --interpolation nearest", {"stop": 10, "interpolation": "nearest"}),
        ("--mode drr --energy 45", {"mode": "drr", "energy": 45}),
        ("--mode mip --pixel 5", {"mode": "mip", "pixel": 5}),
        ("--mode surface --level -400", {"mode": "surface", "level": -400}),
    ],
)
def test_a_batch_is_what_the_command_line_saves(tmp_path, backend, options, arguments):
    options += f" --gantry 10:100:40 --couch 20 --size 50x30 --crop :,:80,: --backend {backend}"
    report = command(tmp_path, f"render {CHEST} -o a.npy {options}")
    ct = rd.load(CHEST, backend=backend, crop=[(None, None), (None, 80), (None, None)])
    beams = [rd.Beam(gantry, 20) for gantry in (10, 50, 90)]
    images = ct.render(beams, size=(50, 30), **arguments)
    assert (images.dtype, images.shape, ct.backend) == (np.float32, (3, 30, 50), backend)
    np.testing.assert_array_equal(images, np.load(tmp_path / "a.npy"))
    for view, reported in zip(
        ct.geometry(beams, size=(50, 30), pixel=arguments.get("pixel")), report["views"], strict=True
    ):
        np.testing.assert_allclose(view.matrix, reported["projection_matrix"], atol=1e-9)


def test_pictures_are_rgb_bytes(backend):
    ct = rd.from_array(*block(), space="LPS", backend=backend)
    view = {"size": (3, 1), "pixel": 100}
    red = ct.render(mode="volume", transfer=[(-500, 0, 0xFF0000), (-400, 1, 0xFF0000)], **view)
    assert (red.dtype, red.shape) == (np.uint8, (1, 3, 3))
    assert red[0, 0].tolist() == [0, 0, 0] and red[0, 1, 0] > 200 and red[0, 1, 1] < 60
    assert ct.render(colours="grey", window=(0, 200), **view)[0, 1].tolist() == [102, 102, 102]


def test_vectors_and_matrices_give_the_view_that_they_came_from(backend):
    ct = rd.load(CHEST, backend=backend)
    for beam in (rd.Beam(35, 10, 80, isocenter=np.array([5, -9, 20]), sad=700), rd.Beam(view="left", parallel=True)):
        (view,) = ct.geometry(beam, size=(40, 30))
        again = [rd.Beam.from_vectors(*view[:4], parallel=view.parallel), rd.Beam.from_matrix(-2 * view.matrix)]
        expected = ct.render(beam, size=(40, 30))
        assert expected.max() > 100
        np.testing.assert_allclose(ct.render(again, size=(40, 30)), [expected, expected], atol=0.02)


def test_any_order_stride_and_dtype_gives_the_same_result(backend):
    values = np.random.default_rng(1).integers(-120, 120, (13, 17, 11))
    affine = centred(values.shape, (2, 3, 4))
    beam = rd.Beam(33, 21)

    def results(array, matrix, space="LPS"):
        ct = rd.from_array(array, matrix, space=space, backend=backend)
        np.testing.assert_array_equal(ct.values, array)
        return ct.render(beam, size=(20, 20)), ct.depth_volume(beam), ct.affine

    image, volume, _ = results(values, affine)
    assert image.max() > 30
    spread_out = np.zeros((26, 17, 33))[::-2, :, ::3]
    spread_out[...] = values
    arrays = [values.astype(kind) for kind in ("i1", "<i2", ">i2", "i4", "f2", "f4", ">f8", np.longdouble)]
    for array in [*arrays, np.asfortranarray(values), spread_out, values.tolist()]:
        np.testing.assert_array_equal(results(array, affine)[0], image)
    np.testing.assert_array_equal(results(values, np.diag([-1, -1, 1, 1]) @ affine, "RAS")[0], image)
    for order in itertools.permutations(range(3)):
        turned = results(values.transpose(order), affine[:, [*order, 3]])
        for got, expected in zip(turned, (image, volume.transpose(order), affine[:, [*order, 3]]), strict=True):
            np.testing.assert_array_equal(got, expected)


def test_a_block_of_water_has_the_depths_that_its_size_gives(backend):
    values, affine = block()
    ct = rd.from_array(values, affine, space="LPS", backend=backend)
    front, left = rd.Beam(0, parallel=True, isocenter=(0, 0, 0)), rd.Beam(90, parallel=True, isocenter=(0, 0, 0))
    assert ct.render([front, left], size=(1, 1)).ravel() == pytest.approx([80, 60], abs=0.06)
    assert ct.depth_volume(left)[[30, 10], 12, 15] == pytest.approx([9, 49], abs=0.03)

    ray = ct.profile(front, (10, 5))
    assert (ray.entry.distance, ray.exit.distance, ray.at_isocenter.depth) == pytest.approx((960, 1040, 40), abs=0.03)
    assert ray.entry.place == pytest.approx([10, -40, 5], abs=0.03)
    assert ray.points.place.shape == (len(ray.points.depth), 3) and ray.fault == ""
    assert ct.profile(front, (500, 0)).entry is None

    mask = np.zeros(values.shape, bool)
    mask[18:22, 10:14, 13:17] = True
    depths = ct.target_depths([front, left], mask)
    assert np.array(depths[:3]) == pytest.approx(np.array([[40, 30], [47.5, 33], [32.5, 27]]), abs=0.05)
    assert ct.render(front, size=(1, 1), structure=mask, to="distal").item() == pytest.approx(50, abs=0.05)
    angles = ct.angle_map(mask, gantry=[0, 90, 180], couch=[0, 90], beam=front)
    assert angles.depths.mean == pytest.approx(np.array([[40, 30, 40], [40, 20, 40]]), abs=0.05)
    assert ct.target_depths(left).mean == pytest.approx(30, abs=0.03)

    vertices, triangles = ct.surface(-500)
    assert np.abs(vertices).max(axis=0) == pytest.approx([30, 40, 20]) and 2 * len(vertices) - len(triangles) == 4


def test_rays_through_the_edge_of_the_scan_are_flagged():
    values, affine = block()
    ct = rd.from_array(values[:, :, :20], affine, space="LPS")
    above = rd.Beam(view="superior")
    depths = ct.target_depths([rd.Beam(), above])
    assert np.isnan(depths.mean).tolist() == [False, True] and "superior edge" in depths.masked[1]
    assert [view.through_scan_edge for view in ct.geometry([rd.Beam(), above])] == [False, True]
    with pytest.warns(rd.CTWarning, match="too shallow"):
        ct.depth_volume(above)


def test_a_real_plan_gives_what_the_command_line_reports(tmp_path, head):
    (view,) = command(tmp_path, f"render {head} --beam 1 --structure CTV --size 8x8 -o a.npy")["views"]
    with pytest.warns(rd.CTWarning) as notes:
        ct = rd.load(head, beam=1)
    assert any("range shifter" in str(note.message) for note in notes)
    assert (ct.calibration, ct.plan_beams[0], "CTV" in ct.structures) == ("stopping-power", "1", True)
    assert ct.target_depths(ct.poses, "CTV").mean == pytest.approx([view["target"]["mean_mm"]], abs=1e-3)
    np.testing.assert_array_equal(ct.render(size=(8, 8)), np.load(tmp_path / "a.npy"))


def test_results_and_values_outlive_their_ct():
    ct = rd.from_array(*block(), space="LPS")
    values, image = ct.values, ct.render(size=(1, 1))
    del ct
    gc.collect()
    np.testing.assert_array_equal(values, block()[0])
    assert not values.flags.writeable and image.item() == pytest.approx(80, abs=0.1)


def test_sources_beams_and_errors_pickle():
    beams = [rd.Beam(30, isocenter=[1, 2, 3]), rd.Beam.from_matrix([[900, 0, 0, 0], [0, 0, -900, 0], [0, 1, 0, 1000]])]
    source = rd.Source(CHEST, calibration="stopping-power", shift=(0, 0, 3))
    again = pickle.loads(pickle.dumps((source, beams, rd.UsageError("no"))))
    assert again[:2] == (source, beams) and isinstance(again[2], ValueError)
    np.testing.assert_array_equal(
        rd.load(again[0]).render(again[1], size=(9, 9)), rd.load(source).render(beams, size=(9, 9))
    )


def test_other_threads_run_meanwhile_and_may_share_a_ct(backend):
    ct = rd.load(CHEST, backend=backend)
    modes = 3 * ["depth", "drr", "mip", "surface", "volume"]
    expected = [ct.render(mode=mode, size=(64, 64)) for mode in modes]
    with ThreadPoolExecutor(4) as pool:
        np.testing.assert_equal(list(pool.map(lambda mode: ct.render(mode=mode, size=(64, 64)), modes)), expected)

    # With no switching by the clock, the main thread runs before the end only if a call lets go of the GIL.
    events, interval = [], sys.getswitchinterval()
    worker = threading.Thread(
        target=lambda: ([ct.render(size=(1024, 1024)) for _ in range(20)], events.append("worker"))
    )
    sys.setswitchinterval(1000)
    try:
        worker.start()
        events.append("main")
        worker.join()
    finally:
        sys.setswitchinterval(interval)
    assert events == ["main", "worker"]


@pytest.mark.parametrize(
    ("call", "kind", "cause"),
    [
        (lambda ct: rd.load("/no/such/ct"), rd.Error, "no such file"),
        (lambda ct: rd.load(b"/no/\xff".decode(errors="surrogateescape")), rd.Error, "no such file"),
        (lambda ct: rd.load(CHEST, shift=(0, np.nan, 0)), ValueError, "shift"),
        (lambda ct: rd.load(CHEST, spacing="1,1,1"), ValueError, "spacing cannot be"),
        (lambda ct: rd.load(CHEST, calibratoin="none"), TypeError, "calibratoin"),
        (lambda ct: rd.Beam(np.nan), ValueError, "gantry"),
        (lambda ct: rd.Beam(9, view="ap"), ValueError, "not both"),
        (lambda ct: rd.Beam.from_matrix(np.eye(4)), ValueError, r"\(3, 4\)"),
        (lambda ct: ct.render(rd.Beam.from_matrix(np.zeros((3, 4)))), rd.Error, "singular"),
        (lambda ct: ct.render(mode="xray"), ValueError, "depth, drr"),
        (lambda ct: ct.render([]), ValueError, "no beam"),
        (lambda ct: ct.render(size=(0, 9)), ValueError, "size"),
        (lambda ct: ct.render(block=(64, 64)), ValueError, "1024"),
        (lambda ct: ct.render(on_gpu=True), rd.GpuError, "on the CPU"),
        (lambda ct: ct.target_depths(structure="CTV"), rd.Error, "no structure"),
        (lambda ct: ct.target_depths(structure=np.ones((2, 2, 2))), ValueError, "shape"),
        (lambda ct: rd.from_array(np.zeros((2, 2, 2), complex), np.eye(4), space="LPS"), ValueError, "real"),
        (lambda ct: rd.from_array(np.zeros((2, 2, 2)), np.diag([1, 1, 0, 1]), space="LPS"), rd.Error, "voxels measure"),
        (lambda ct: rd.from_array(np.full((9, 9, 9), 1.2), np.eye(4), space="LPS"), rd.Error, "not HU"),
    ],
)
def test_a_mistake_is_an_exception_that_names_its_cause(call, kind, cause):
    with pytest.raises(kind, match=cause):
        call(rd.load("phantom:8x8x8", backend="cpu"))


def test_it_links_no_opengl_and_ships_its_types():
    libraries = subprocess.run(["ldd", rd._core.__file__], check=True, capture_output=True, text=True).stdout
    assert "libtbb" in libraries and "libGL" not in libraries and "libX11" not in libraries
    folder = Path(rd.__file__).parent
    stub = (folder / "_core.pyi").read_text()
    assert (folder / "py.typed").exists()
    assert [name for name in dir(rd._core) if not name.startswith("_") and name not in stub] == []


@pytest.mark.parametrize("library", ["torch", "cupy"])
def test_results_stay_on_the_gpu(gpu, library):
    module = pytest.importorskip(library)
    ct = rd.from_array(*block(), space="LPS", backend="cuda")
    beams = [rd.Beam(20), rd.Beam(70)]
    for call in (
        lambda **where: ct.render(beams, size=(33, 21), **where),
        lambda **where: ct.render(mode="volume", preset="skin", size=(33, 21), **where),
        lambda **where: ct.depth_volume(beams[0], **where),
    ):
        result = call(on_gpu=True)
        assert result.__dlpack_device__() == (2, 0)
        np.testing.assert_array_equal(module.from_dlpack(result).tolist(), call())


def test_work_that_is_queued_on_a_result_is_not_overtaken_by_later_renders(gpu):
    torch = pytest.importorskip("torch")
    ct = rd.load(CHEST, backend="cuda")
    beams = [rd.Beam(9 * at) for at in range(40)]
    expected = np.array([ct.render(beam, size=(64, 64)) for beam in beams])
    copies = torch.zeros(expected.shape, device="cuda")
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        for beam, copy in zip(beams, copies, strict=True):
            torch.cuda._sleep(20_000_000)
            copy.copy_(torch.from_dlpack(ct.render(beam, size=(64, 64), on_gpu=True)))
    torch.cuda.synchronize()
    np.testing.assert_array_equal(copies.cpu(), expected)
