"""Installed outside the checkout, the `citecrew` command does the main job."""

import json
import subprocess

import pytest
import requests

from tests.support.app import ROOT, App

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
