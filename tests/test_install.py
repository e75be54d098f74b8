"""Installed outside the checkout, the `citecrew` command does the main job."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
import requests

from harness.app import ROOT, App
from harness.client import Visitor
from research.space import space_files

pytestmark = [pytest.mark.install, pytest.mark.timeout(900)]


def run(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def wheel(folder):
    run("uv", "build", "--wheel", "--quiet", "--out-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


def git_url(_):
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_the_installed_command_does_the_main_job(source, tmp_path, sales_csv, lighthouses):
    environment = tmp_path / "environment"
    run("uv", "venv", "--quiet", "--python", "3.11", environment)
    # No lock file applies here, as it would not for a person who installs the package.
    run("uv", "pip", "install", "--quiet", "--python", environment, source(tmp_path / "dist"))
    citecrew = environment / "bin" / "citecrew"

    answer = json.loads(run(citecrew, "ask", "revenue by region", "--file", sales_csv, "--json"))
    assert answer["evidence"][0]["rows"][0][:2] == ["North", 1500]
    assert "41 metres" in run(citecrew, "ask", "How tall is Skerry Point Lighthouse?")

    app = App([citecrew, "serve"])
    try:
        for path in "/", "/citecrew/page.js", "/citecrew/report.css":
            assert requests.get(app.url + path, timeout=60).ok
    finally:
        app.kill()


def test_the_app_runs_as_a_space_lays_it_out(sales_csv, lighthouses):
    """Only requirements.txt is installed, by pip, and someone other than root runs app.py."""
    with tempfile.TemporaryDirectory() as scratch:
        space = Path(scratch)
        space.chmod(0o777)
        # The system's Python, because root's own may be closed to other users.
        run("uv", "venv", "--quiet", "--seed", "--python", "/usr/bin/python3", space / "venv")
        python = space / "venv" / "bin" / "python"
        run(
            python,
            "-m",
            "pip",
            "install",
            "--quiet",
            "--no-compile",
            "-r",
            ROOT / "requirements.txt",
        )
        for name in space_files(ROOT):
            (space / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(ROOT / name, space / name)

        env = {name: value for name, value in os.environ.items() if name != "CITECREW_HOME"}
        env |= {"HOME": scratch, "SPACE_ID": "owner/citecrew", "GRADIO_SERVER_NAME": "127.0.0.1"}
        env["GRADIO_TEMP_DIR"] = str(space / "uploads")
        user = {"user": "nobody", "extra_groups": []} if os.geteuid() == 0 else {}
        app = App([python, "app.py"], cwd=space, env=env, **user)
        try:
            assert requests.get(app.url, timeout=60).ok
            visitor = Visitor(app.url)
            answer = visitor.ask("revenue by region", visitor.conversation(sales_csv))
            assert answer["report"]["evidence"][0]["figure"]["data"]
            answer = visitor.ask("How tall is Skerry Point Lighthouse?")
            assert "41 metres" in answer["report"]["markdown"]
        finally:
            app.kill()
