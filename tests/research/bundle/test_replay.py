import hashlib
import json
import zipfile

import pytest

import research
from agents.draft import Paragraph
from research import services
from research.bundle import reading
from tests.support.answers import Conversation, answer, passage, result
from tests.support.sandboxes import needs_kernel
from tools.evidence import Citation, Claim
from tools.sandbox.pool import Sandbox
from ui.cli import main


@pytest.fixture
def talk(sales_csv):
    return Conversation(sales_csv)


def bundled(reports, folder, **options):
    return research.export(reports, folder / "bundle.zip", **options)[0]


def rewrite(path, change, rehash=True):
    """Change a bundle's files and, as a careful forger would, the manifest's hashes with them."""
    with zipfile.ZipFile(path) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    change(files)
    if rehash:
        listing = json.loads(files.pop("manifest.json"))
        listing["files"] = {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
        files["manifest.json"] = json.dumps(listing)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)


def swap(name, old, new):
    def change(files):
        assert old in files[name]
        files[name] = files[name].replace(old, new)

    return change


def faults(path, **options):
    replay = research.replay(path, trust=True, **options)
    return " | ".join(f"{check.subject}: {check.detail}" for check in replay.differences)


def test_a_bundle_replays_elsewhere_with_the_earlier_answers_it_builds_on(
    talk, tmp_path, monkeypatch, capsys
):
    first = "rate = 2\nresult = 0"
    talk.run(first)
    talk.run("extra = rate + 1\nrate = 100\nresult = 0")
    talk.run(first)
    last = talk.run("result = int(sales['revenue'].sum()) * rate + extra")
    assert last.evidence[0].rows == [[5683]]
    path = bundled([last, talk.ask("total revenue by region")], tmp_path)
    talk.workspace.delete(talk.id)
    monkeypatch.setenv("CITECREW_HOME", str(tmp_path / "elsewhere"))
    assert main(["replay", str(path), "--trust"]) == 0
    assert capsys.readouterr().out.startswith("Checked 4 computations, 2 claims")


def test_a_changed_figure_is_named_and_fails_the_command(talk, tmp_path, capsys):
    path = bundled(talk.ask("total revenue by region"), tmp_path)
    rewrite(path, swap("answers.json", b'["North",1500', b'["North",1900'))
    assert main(["replay", str(path), "--trust"]) == 1
    printed = capsys.readouterr().out
    assert "row 1, Total revenue is now 1500" in printed
    assert "it says 1,500, where its result has 1,900" in printed


def test_changed_or_missing_data_is_named(talk, tmp_path):
    path = bundled(talk.ask("total revenue by region"), tmp_path)
    [data] = [name for name in zipfile.ZipFile(path).namelist() if name.startswith("data/")]
    rewrite(path, lambda files: files.update({data: b"not a table"}))
    assert f"{data}: it is not what the answers cite" in faults(path)
    assert "it does not run" in faults(path)
    rewrite(path, lambda files: files.pop(data))
    assert "its table sales is missing" in faults(path)


def test_data_that_was_left_out_can_be_given_at_replay(talk, tmp_path, sales_csv):
    path = bundled(talk.ask("total revenue by region"), tmp_path, data=False)
    assert not any("parquet" in name for name in zipfile.ZipFile(path).namelist())
    last = research.replay(path).checks[-1]
    assert (last.outcome, "sales.csv was left out" in last.detail) == ("skipped", True)
    assert research.replay(path, files=[sales_csv], trust=True).checks[-1].outcome == "same"
    sales_csv.write_text(sales_csv.read_text().replace("1200", "1201"))
    assert "is now 1501" in faults(path, files=[sales_csv])


def test_a_web_answer_replays(lighthouses, tmp_path):
    report = research.ask("How tall is Skerry Point Lighthouse?")
    checks = research.replay(bundled(report, tmp_path)).checks
    assert {check.outcome for check in checks} == {"same"}
    assert any("41 metres" in check.subject for check in checks)


@pytest.mark.parametrize(
    ("change", "rehash", "fault"),
    [
        (swap("answers.json", b'"quote":"It is 41', b'"quote":"It is 99'), True, "quote is not in"),
        (swap("answers.json", b'[{"text":"It is 41', b'[{"text":"It is 99'), True, "word for word"),
        (swap("answers.json", b"41 m", b"99 m"), True, "evidence is missing or has been changed"),
        (swap("report.md", b"41 m", b"99 m"), True, "report.md does not say this"),
        (swap("passages/1-1.txt", b"41", b"99"), True, "not what the answers cite"),
        (swap("README.txt", b"Start", b"End"), False, "README.txt: its hash"),
        (lambda files: files.update({"extra.txt": b""}), False, "does not list it"),
    ],
)
def test_a_changed_quote_or_file_is_named(tmp_path, change, rehash, fault):
    path = bundled(answer(passage("It is 41 m tall.")), tmp_path)
    rewrite(path, change, rehash)
    assert fault in faults(path)


def test_a_rounded_figure_beside_a_number_of_the_sentences_own_is_no_difference(tmp_path):
    table = result(["value"], [[1512]], code="result = 1512")
    citation = Citation(evidence=table.key, cells=[(0, 0)])
    claim = Claim(text="The top 5 sold about 1,500.", citations=[citation], support="computed")
    assert faults(bundled(answer(table, blocks=[Paragraph(claims=[claim])]), tmp_path)) == ""


def test_evidence_that_is_not_cited_stays_out_of_a_bundle(tmp_path):
    report = answer(passage("A fact."))
    report = report.model_copy(update={"evidence": [*report.evidence, passage("Private.")]})
    assert b"Private" not in zipfile.ZipFile(bundled(report, tmp_path)).read("answers.json")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda files: files.update({"../outside.txt": b""}), "outside itself"),
        (swap("manifest.json", b'"version": 1', b'"version": 2'), "version 2"),
        (swap("manifest.json", b'"tables": {}', b'"tables": {"../x": {}}'), "not as Citecrew"),
        (swap("answers.json", b"1500]", b"NaN]"), "damaged"),
        (lambda files: files.update({"answers.json": b"[" * 10**5}), "not as Citecrew"),
        (lambda files: files.pop("manifest.json"), "not a Citecrew bundle"),
        (lambda files: files.update({"big": bytes(3 * 2**20)}), "ask for a smaller"),
        (lambda files: files.update(dict.fromkeys(map(str, range(50)), b"")), "ask for a smaller"),
    ],
)
def test_a_malformed_bundle_is_refused(tmp_path, monkeypatch, change, message):
    monkeypatch.setattr(reading, "MOST_MB", 2)
    monkeypatch.setattr(reading, "MOST_FILES", 50)
    path = bundled(answer(result()), tmp_path)
    rewrite(path, change, rehash=False)
    with pytest.raises(research.CitecrewError, match=message):
        research.replay(path)


def test_a_file_that_is_no_zip_is_refused(sales_csv):
    with pytest.raises(research.CitecrewError, match="not a Citecrew bundle"):
        research.replay(sales_csv)


def test_code_does_not_run_unconfined_unless_trusted(tmp_path, monkeypatch):
    sandbox = Sandbox(confine=False)
    monkeypatch.setattr(services, "sandbox", lambda settings: sandbox)
    path = bundled(answer(result(["value"], [[2]], code="result = 1 + 1")), tmp_path)
    with pytest.raises(research.CitecrewError, match="--trust"):
        research.replay(path)
    assert faults(path) == ""
    sandbox.close()


@needs_kernel
def test_a_bundles_code_cannot_read_other_files(tmp_path, sales_csv):
    code = f"result = len(pd.read_csv({str(sales_csv)!r}))"
    [fault] = research.replay(
        bundled(answer(result(["value"], [[6]], code=code)), tmp_path)
    ).differences
    assert "it does not run" in fault.detail
