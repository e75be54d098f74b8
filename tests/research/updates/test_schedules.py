import base64
import json
from datetime import UTC, datetime, timedelta

import pytest
from apprise.plugins.slack import NotifySlack

import research
from agents.request import Request
from harness.app import eventually
from harness.loopback import Reply
from research.running.engine import close_engine, engine_for
from research.schedules import channels
from research.schedules.firing import fire_due_schedules
from research.schedules.keeping import Schedules
from research.schedules.timing import find_next_time
from research.settings import load_settings
from research.store.schedules import ScheduleStore
from research.store.schema import now
from research.workspace import Workspace
from tests.support.mail import PASSWORD, MailServer
from tools.errors import CitecrewError, NotFound
from ui.cli import main

MONDAYS = "0 8 * * 1"


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(channels, "RETRY_SECONDS", 0)


@pytest.fixture
def mail():
    server = MailServer()
    yield server
    server.close()


@pytest.fixture
def hook(serve):
    return serve({"/hook/t0ken-of-the-hook": Reply({})})


@pytest.fixture
def answer(sales_csv):
    return research.ask("revenue by region", files=[sales_csv])


def add_row(path):
    path.write_text(path.read_text() + "South,Retail,2000\n")


def hook_address(hook):
    return f"{hook.url}/hook/t0ken-of-the-hook"


def change_row(schedule, **values):
    ScheduleStore(engine_for(load_settings()).store).change(schedule.id, **values)


def fire_and_wait():
    fire_due_schedules(load_settings())
    return eventually(lambda: next((it for it in research.list_schedules() if it.last_at), None))


def test_the_summary_and_the_pdf_reach_a_mailbox_and_a_webhook(answer, sales_csv, mail, hook, home):
    schedule = research.add_schedule(answer.run, MONDAYS, send=[mail.address, hook_address(hook)])
    assert schedule.send == ["team@example.com", "the webhook at 127.0.0.1"]
    add_row(sales_csv)
    done = research.run_schedule(schedule.id)
    assert (done.last_fault, done.run) == ("", done.last_run)

    [letter], [call] = mail.received, hook.calls
    assert letter["Subject"].startswith("Revenue by region: What changed since")
    assert "South: 850 before, 2,850 now" in letter.get_body(("plain",)).get_content()
    [attachment] = letter.iter_attachments()
    assert attachment.get_content().startswith(b"%PDF")
    assert "South is now the highest" in call.json()["message"]
    assert base64.b64decode(call.json()["attachments"][0]["base64"]).startswith(b"%PDF")

    close_engine()
    stored = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert PASSWORD.encode() not in stored
    assert b"t0ken-of-the-hook" not in stored


def test_slack_gets_the_summary_as_text(tmp_path, serve, monkeypatch):
    slack = serve({"/T1/B2/C3": Reply(b"ok")})
    monkeypatch.setattr(NotifySlack, "webhook_url", slack.url)
    (path := tmp_path / "s.csv").write_text("team,revenue\n<!channel>,5\nB,3\nB,1\n")
    first = research.ask("revenue by team", files=[path])
    address = "https://hooks.slack.com/services/T1/B2/C3"
    schedule = research.add_schedule(first.run, MONDAYS, send=[address])
    assert (schedule.send, research.run_schedule(schedule.id).last_fault) == (["Slack"], "")
    [call] = slack.calls
    assert "&lt;!channel&gt; has the highest" in call.json()["attachments"][0]["text"]


def test_only_changes_are_sent_if_so_asked(answer, sales_csv, hook):
    schedule = research.add_schedule(
        answer.run, MONDAYS, send=hook_address(hook), only_changes=True
    )
    research.run_schedule(schedule.id)
    assert hook.calls == []
    add_row(sales_csv)
    research.run_schedule(schedule.id)
    research.run_schedule(schedule.id)
    assert len(hook.calls) == 1


def test_a_failure_is_delivered_and_the_last_version_stands(answer, sales_csv, hook, capsys):
    schedule = research.add_schedule(
        answer.run, MONDAYS, send=hook_address(hook), only_changes=True
    )
    sales_csv.write_text(sales_csv.read_text().replace("revenue", "turnover"))
    assert main(["schedule", "run", schedule.id]) == 1
    assert "no longer has “revenue”" in capsys.readouterr().out
    [call] = hook.calls
    assert (call.json()["type"], call.json()["attachments"]) == ("failure", [])
    assert "no longer has “revenue”" in call.json()["message"]
    assert research.list_schedules()[0].run == answer.run


def test_a_change_that_nobody_was_told_of_is_told_the_next_time(answer, sales_csv, hook):
    schedule = research.add_schedule(
        answer.run, MONDAYS, send=hook_address(hook), only_changes=True
    )
    working, hook.routes = hook.routes, {}
    add_row(sales_csv)
    assert "could not be sent to the webhook" in research.run_schedule(schedule.id).last_fault
    hook.routes, hook.calls = working, []
    assert research.run_schedule(schedule.id).last_fault == ""
    assert "2,850" in hook.calls[0].json()["message"]


def test_weeks_of_downtime_are_made_up_once(answer, hook):
    schedule = research.add_schedule(answer.run, MONDAYS, send=hook_address(hook))
    fire_due_schedules(load_settings())
    change_row(schedule, due_at=now() - timedelta(days=30))
    assert fire_and_wait().next_at > now()
    fire_due_schedules(load_settings())
    assert (len(research.runs()), len(hook.calls)) == (2, 1)


def test_what_a_dead_process_had_done_is_not_done_again(answer, hook, serve):
    second = serve({"/": Reply({})})
    schedule = research.add_schedule(
        answer.run, MONDAYS, send=[hook_address(hook), second.url + "/"]
    )
    made = research.update(answer.run)
    change_row(schedule, executor="dead", pending_run=made.run, outcomes='[""]')
    assert fire_and_wait().last_run == made.run
    assert (len(research.runs()), len(hook.calls), len(second.calls)) == (2, 0, 1)


def test_the_commands_add_list_and_remove(answer, capsys):
    add = ["schedule", "add", answer.run, "--cron", MONDAYS, "--timezone", "Asia/Tokyo", "--json"]
    assert main(add) == 0
    added = json.loads(capsys.readouterr().out)
    due = datetime.fromisoformat(added["next_at"])
    assert (due.weekday(), due.hour, due.utcoffset()) == (0, 8, timedelta(hours=9))
    main(["schedule", "list"])
    assert "At 08:00, only on Monday (Asia/Tokyo)" in capsys.readouterr().out
    assert main(["schedule", "remove", added["id"]]) == 0
    assert research.list_schedules() == []


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"cron": "every monday"}, "not a cron line"),
        ({"cron": "* * * * * *"}, "not a cron line"),
        ({"cron": "0 8 31 2 *"}, "never comes"),
        ({"cron": MONDAYS, "timezone": "Mars/Olympus"}, "time zone"),
        ({"cron": MONDAYS, "send": ["team@example.com"]}, "not an address to send to"),
    ],
)
def test_a_bad_schedule_is_refused_at_once(answer, options, named):
    with pytest.raises(CitecrewError, match=named):
        research.add_schedule(answer.run, **options)


@pytest.mark.parametrize("start", ["2027-03-26", "2027-10-29"])
def test_a_time_that_the_clocks_skip_or_repeat_comes_once_a_day(start):
    moment, days = datetime.fromisoformat(f"{start}T12:00Z").astimezone(UTC), []
    for _ in range(4):
        moment = find_next_time("30 2 * * *", "Europe/Berlin", moment)
        days.append(moment.date())
    assert days == [days[0] + timedelta(days=n) for n in range(4)]


def test_a_hosted_app_sends_only_to_its_operators_channels(sales_csv, hook, monkeypatch):
    monkeypatch.setenv("CITECREW_HOSTED", "true")
    monkeypatch.setenv("CITECREW_CHANNELS", json.dumps({"team": hook_address(hook)}))
    mine, theirs = (Workspace(load_settings(), f"visitor:net.{name}") for name in "ab")
    run = mine.ask(mine.new_conversation(), Request(question="total revenue"), [sales_csv])
    mine.wait(run)
    with pytest.raises(CitecrewError, match="only to its own channels: team"):
        Schedules(mine).add(run, MONDAYS, ["mailto://a:b@example.com?to=stranger@example.org"])
    with pytest.raises(CitecrewError, match="at most every 12 hours"):
        Schedules(mine).add(run, "0 8,9 * * 1", ["team"])
    schedule = Schedules(mine).add(run, MONDAYS, ["team"])
    assert Schedules(theirs).list_all() == []
    with pytest.raises(NotFound):
        Schedules(theirs).remove(schedule.id)

    add_row(sales_csv)
    change_row(schedule, due_at=now())
    fire_due_schedules(load_settings())
    eventually(lambda: Schedules(mine).get(schedule.id).last_at)
    assert "No newer sales.csv" in hook.calls[0].json()["message"]

    change_row(schedule, due_at=now(), created_at=now() - timedelta(days=31))
    fire_due_schedules(load_settings())
    assert Schedules(mine).list_all() == []


def test_deleting_a_conversation_ends_its_schedules(answer):
    research.add_schedule(answer.run, MONDAYS)
    Workspace(load_settings()).delete(answer.conversation)
    assert research.list_schedules() == []
