#!/usr/bin/env python3
"""Packs a finished build with the libraries of the environment that it loads. `./run package` calls this.

With no argument it writes the archive and the wheel into dist/. Given a folder, it fills that with the program, the
tests and the Python package instead, for scripts/gpu-checks.
"""

import json
import re
import shutil
import struct
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT, BUILD, DIST = ROOT / ".env", ROOT / "build", ROOT / "dist"
# Dear ImGui links a shim that opens SDL3 by name.
OPENED_BY_NAME = ENVIRONMENT / "lib/libSDL3.so.0"
# The sysroot of the environment's compiler.
PLATFORM = "manylinux_2_34_x86_64"


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def install(component: str, prefix: Path) -> None:
    run("cmake", "--install", BUILD, "--component", component, "--prefix", prefix)


def libraries_of(binaries: Sequence[Path]) -> dict[str, Path]:
    found = re.findall(r"^\s*(\S+) => (.+) \(0x", run("ldd", *binaries), re.MULTILINE)
    return {name: Path(path).resolve() for name, path in found if Path(path).resolve().is_relative_to(ENVIRONMENT)}


def copy_licences(used: set[Path], folder: Path) -> None:
    """Of each package that holds one of the files, and of those that are compiled in."""
    compiled_in = {"cli11", "cuda-cudart-static_linux-64", "font-ttf-roboto", "glm", "nanobind", "nlohmann_json"}
    compiled_in.add("freetype")  # It has the text for libfreetype6.
    folder.mkdir(parents=True)
    shutil.copy(ROOT / "LICENSE", folder / "raydepth")
    index = []
    for record in sorted((ENVIRONMENT / "conda-meta").glob("*.json")):
        package = json.loads(record.read_text())
        if package["name"] in compiled_in or used & {ENVIRONMENT / file for file in package["files"]}:
            index.append(f"{package['name']} {package['version']}: {package['license']}\n")
            for file in package["files"]:
                if file.startswith("share/licenses/"):
                    shutil.copy(ENVIRONMENT / file, folder / f"{package['name']}-{Path(file).name}")
            if (texts := Path(package["extracted_package_dir"], "info/licenses")).exists():
                shutil.copytree(texts, folder / package["name"])
    (folder / "INDEX").write_text("".join(index))


def bundle(prefix: Path, binaries: Sequence[Path], *, for_window: bool) -> list[Path]:
    """Makes `prefix` whole wherever it is moved, and returns the libraries that this took."""
    libraries = libraries_of([*binaries, OPENED_BY_NAME] if for_window else binaries)
    if for_window:
        libraries[OPENED_BY_NAME.name] = OPENED_BY_NAME.resolve()
        shutil.copytree(ENVIRONMENT / "share/X11/locale", prefix / "share/X11/locale")
    (prefix / "lib").mkdir(exist_ok=True)
    copies = [Path(shutil.copy(path, prefix / "lib" / name)) for name, path in libraries.items()]
    run(
        "x86_64-conda-linux-gnu-strip",
        *binaries,
        *(copy for copy in copies if copy.name.startswith(("libstdc++", "libgcc"))),
    )
    for binary in binaries:
        run(
            "patchelf",
            "--force-rpath",
            "--set-rpath",
            f"$ORIGIN/{(prefix / 'lib').relative_to(binary.parent, walk_up=True)}",
            binary,
        )
    dcmtk = next(ENVIRONMENT.glob("share/dcmtk-*"))
    for part in ("csmapper", "esdb"):
        shutil.copytree(dcmtk / part, prefix / "share" / dcmtk.name / part)
    shutil.copy(dcmtk / "dicom.dic", prefix / "share" / dcmtk.name)
    copy_licences(set(libraries.values()), prefix / "share/licenses")
    return copies


def make_archive(work: Path, version: str) -> None:
    prefix = work / f"raydepth-{version}-linux-x86_64"
    install("program", prefix)
    bundle(prefix, [prefix / "bin/raydepth"], for_window=True)
    shutil.copytree(ROOT / "docs", prefix / "share/doc/raydepth/docs")
    shutil.copy(ROOT / "README.md", prefix / "share/doc/raydepth")
    run("tar", "-C", work, "--owner=0", "--group=0", "-I", "xz -T0", "-cf", DIST / f"{prefix.name}.tar.xz", prefix.name)


def make_runtime_private(binary: Path) -> None:
    """Keeps the wheel's C++ runtime apart from any other in the process, such as the one that PyTorch loads.

    The system's may be too old to use, and two that share some symbols corrupt each other's streams. So the versions of
    its symbols get other names, and none stays unique across the process.
    """
    dynamic_symbols, unique, global_binding = 11, 10, 1
    elf = bytearray(binary.read_bytes())
    first, entry_bytes, count = struct.unpack_from("<Q10xHH", elf, 0x28)
    sections = [struct.unpack_from("<4xI16xQQI", elf, first + at * entry_bytes) for at in range(count)]
    _, start, size, link = next(section for section in sections if section[0] == dynamic_symbols)
    for info in range(start + 4, start + size, 24):
        if elf[info] >> 4 == unique:
            elf[info] = global_binding << 4 | elf[info] & 15
    _, start, size, _ = sections[link]
    names = elf[start : start + size]
    elf[start : start + size] = names.replace(b"GLIBCXX_", b"RAYDCXX_").replace(b"CXXABI_", b"RAYABI_")
    binary.write_bytes(elf)


def make_wheel(work: Path, version: str) -> None:
    install("python", work)
    module = next((work / "raydepth").glob("_core*.so"))
    libraries = bundle(work / "raydepth", [module], for_window=False)
    # A process must have one unwinder, and that of any system with this glibc will do.
    unwinder = work / "raydepth/lib/libgcc_s.so.1"
    libraries.remove(unwinder)
    unwinder.unlink()
    for binary in (module, *libraries):
        make_runtime_private(binary)
    # Python may have loaded other versions already, which must not be taken for these.
    names = {library.name: f"raydepth-{library.name}" for library in libraries}
    renames = [word for pair in names.items() for word in ("--replace-needed", *pair)]
    run("patchelf", *renames, module, *libraries)
    for library in libraries:
        run("patchelf", "--set-soname", names[library.name], library)
        library.rename(library.with_name(names[library.name]))

    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    metadata = ["Metadata-Version: 2.4", "Name: raydepth", f"Version: {version}", f"Summary: {project['description']}"]
    metadata += [f"License-Expression: {project['license']}", f"Requires-Python: {project['requires-python']}"]
    metadata += [f"Requires-Dist: {dependency}" for dependency in project["dependencies"]]
    about = work / f"raydepth-{version}.dist-info"
    about.mkdir()
    (about / "METADATA").write_text("\n".join(metadata) + "\n")
    (about / "WHEEL").write_text(f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: cp312-abi3-{PLATFORM}\n")
    run(sys.executable, "-m", "wheel", "pack", work, "--dest-dir", DIST)


def make_kit(prefix: Path) -> None:
    install("program", prefix)
    install("python", prefix / "python")
    shutil.copy(BUILD / "raydepth_tests", prefix / "bin")
    bundle(prefix, [*(prefix / "bin").iterdir(), *prefix.glob("python/raydepth/_core*.so")], for_window=True)


def main() -> None:
    if len(sys.argv) > 1:
        make_kit(Path(sys.argv[1]).resolve())
        return
    version = run(BUILD / "raydepth", "--version").split()[-1]
    DIST.mkdir(exist_ok=True)
    for make in (make_archive, make_wheel):
        with tempfile.TemporaryDirectory() as work:
            make(Path(work), version)
    print(*sorted(DIST.glob(f"raydepth-{version}-*")), sep="\n")


if __name__ == "__main__":
    main()
