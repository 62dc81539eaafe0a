"""Runs what the manual shows.

A page's `sh` and `python` blocks run in order, in one folder, where ct/ and week3/ are a real CT with a plan. Blocks of
other kinds build, install or benchmark; scripts/check-packages and scripts/gpu-checks run those.
"""

import os
import re
import shlex
import subprocess
import sys

import pytest
from conftest import ROOT

import raydepth as rd

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def blocks(page):
    return re.findall(r"^```(sh|python|json)( \S+)?\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_its_commands_and_snippets_run(page, head, tmp_path):
    for name, target in (("ct", head), ("week3", head), ("examples", ROOT / "examples")):
        (tmp_path / name).symlink_to(target)
    (tmp_path / "run").write_text(
        f'#!/bin/sh\n[ "$1" = python ] && shift && exec {shlex.quote(sys.executable)} "$@"\nexec raydepth "$@"\n'
    )
    (tmp_path / "run").chmod(0o755)
    headless = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    script = ""
    for language, tag, text in blocks(page):
        if language == "json":
            (tmp_path / tag.strip()).write_text(text)
        elif language == "sh":
            subprocess.run(["sh", "-exc", text], cwd=tmp_path, env=headless, check=True)
        elif tag != " gpu" or rd.gpus():
            script += text
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_its_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_every_option_is_in_the_manual():
    manual = "".join(page.read_text() for page in ROOT.glob("docs/*.md"))
    for command in ([], ["render"], ["depth-volume"], ["angles"], ["surface"], ["info"], ["bench"]):
        shown = subprocess.run(["raydepth", *command, "--help"], check=True, capture_output=True, text=True).stdout
        assert {option for option in re.findall(r"--[a-z-]+", shown) if option not in manual} == set()
