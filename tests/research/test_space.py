import json

import pytest
from huggingface_hub import constants

from harness.app import ROOT
from harness.loopback import Reply
from research.space import deploy, space_files
from tools.errors import CitecrewError
from ui.cli import main


@pytest.fixture
def checkout(tmp_path):
    names = [
        "README.md",
        "app.py",
        "requirements.txt",
        "docs/screenshot.png",
        ".env",
        "ui/cli.py",
        "ui/.env",
    ]
    for name in [*names, "ui/__pycache__/cli.pyc", "tests/test_cli.py"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("text")
    return tmp_path


@pytest.fixture
def hub(serve, monkeypatch):
    site = serve()
    monkeypatch.setattr(constants, "ENDPOINT", site.url)
    monkeypatch.setenv("HF_TOKEN", "hf_test")
    api = "/api/spaces/owner/name"

    def preupload(call):
        plain = {"uploadMode": "regular", "shouldIgnore": False}
        return Reply({"files": [{"path": file["path"]} | plain for file in call.json()["files"]]})

    old = {"type": "file", "path": "ui/gone.py", "size": 1, "oid": "1"}
    site.routes |= {
        "/api/repos/create": Reply({"url": f"{site.url}/spaces/owner/name"}),
        "/api/validate-yaml": Reply({}),
        f"{api}/tree/main": Reply([old]),
        f"{api}/preupload/main": preupload,
        f"{api}/commit/main": Reply(
            {"commitUrl": f"{site.url}/spaces/owner/name/commit/1", "commitOid": "1"}
        ),
    }
    return site


def test_deploying_creates_the_space_and_sends_the_app_without_secrets(checkout, hub):
    assert deploy(checkout, "owner/name", private=False) == f"{hub.url}/spaces/owner/name"
    assert hub.calls_to("/api/repos/create")[0].json()["sdk"] == "gradio"
    [commit] = hub.calls_to("/api/spaces/owner/name/commit/main")
    _, *changes = map(json.loads, commit.body.splitlines())
    assert {change["value"]["path"]: change["key"] for change in changes} == {
        "README.md": "file",
        "app.py": "file",
        "requirements.txt": "file",
        "docs/screenshot.png": "file",
        "ui/cli.py": "file",
        "ui/gone.py": "deletedFile",
    }


def test_the_free_hardware_is_asked_for_by_name(checkout, hub):
    deploy(checkout, "owner/name", private=False, zero_gpu=True)
    assert hub.calls_to("/api/repos/create")[0].json()["hardware"] == "zero-a10g"


def test_a_refusal_says_what_to_check(checkout, hub):
    hub.routes["/api/repos/create"] = Reply({"error": "Invalid token"}, 401)
    with pytest.raises(CitecrewError, match="HF_TOKEN"):
        deploy(checkout, "owner/name", private=False)


def test_a_dry_run_lists_the_files_and_sends_nothing(hub, capsys):
    assert main(["deploy", "owner/name", "--dry-run"]) == 0
    assert capsys.readouterr().out.splitlines()[:-1] == space_files(ROOT)
    assert hub.calls == []


def test_the_readme_asks_for_the_gradio_that_is_locked():
    from huggingface_hub import SpaceCard

    card = SpaceCard.load(ROOT / "README.md").data
    assert (card.sdk, card.app_file) == ("gradio", "app.py")
    assert f"gradio=={card.sdk_version}\n" in (ROOT / "requirements.txt").read_text()
