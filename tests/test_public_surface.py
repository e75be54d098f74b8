"""The names that the released docs show. Add to these lists; take nothing away."""

import inspect
import re

import requests

import research
from harness.app import App
from research.settings import PREFIX, Settings
from tests.support import command_help
from ui.cli import build_parser

COMMANDS = {
    "serve": "--port",
    "ask": "--batch --file --url --conversation --model --web --depth --review --section"
    " --include-domain --exclude-domain --recent --refresh --out --no-data --json --database",
    "update": "--file --out --no-data --json",
    "schedule": "add list remove run",
    "resume": "--approve --reject --regenerate --skip --edit --reply --from --out --no-data --json",
    "runs": "--json",
    "profile": "--database --json",
    "report": "--database --model --out --no-data --json",
    "check": "--batch --json",
    "replay": "--file --trust --json",
    "doctor": "",
    "worker": "",
    "deploy": "--private --dry-run",
}
FUNCTIONS = {
    "ask": "question",
    "start": "question files urls conversation model web depth review outline include_domains"
    " exclude_domains recent refresh databases",
    "update": "run files",
    "add_schedule": "run cron send timezone only_changes",
    "list_schedules": "",
    "run_schedule": "",
    "remove_schedule": "",
    "detach": "conversation name",
    "resume": "run action text from_step",
    "runs": "",
    "profile": "path database",
    "executive_report": "files databases model",
    "check": "markdown",
    "check_claim": "claim evidence",
    "export": "report path data",
    "replay": "path files trust",
}
OWN_SETTINGS = """MODEL RESEARCHER_MODEL ANALYST_MODEL CODER_MODEL WRITER_MODEL FALLBACK_MODEL
MODEL_SECONDS PRICES SHARE_VALUES MAX_MODEL_CALLS MAX_TOKENS MAX_SECONDS CODE_SECONDS
LONG_CODE_SECONDS UPLOAD_MB SOURCES CREWAI_TOOLS CONTACT ALLOW_HOSTS HOME DATABASE_URL HOSTED
PUBLIC_URL SECRET KEEP_DAYS TOKEN_HOURS VISITOR_TOKENS DAILY_TOKENS RUNS_AT_ONCE QUEUE_LENGTH
VISITOR_RUNS WEB_TAKES_RUNS SHUTDOWN_SECONDS OIDC_ISSUER OIDC_CLIENT_ID OIDC_CLIENT_SECRET
DATABASES QUERY_SECONDS QUERY_ROWS CHANNELS"""
OTHER_SETTINGS = """OPENAI_API_KEY OPENAI_BASE_URL ANTHROPIC_API_KEY GEMINI_API_KEY HF_TOKEN
OLLAMA_HOST SEARXNG_URL BRAVE_API_KEY TAVILY_API_KEY SERPER_API_KEY COINGECKO_API_KEY
FIRECRAWL_API_KEY"""
ROUTES = {
    "/health": "get",
    "/tokens": "post",
    "/key": "put delete",
    "/conversations": "get post",
    "/conversations/ID": "get patch delete",
    "/conversations/ID/files": "get post",
    "/conversations/ID/runs": "get post",
    "/conversations/ID/checks": "post",
    "/conversations/ID/connections": "post",
    "/conversations/ID/files/ID": "delete",
    "/conversations/ID/files/ID/keep-both": "post",
    "/databases": "get",
    "/schedules": "get",
    "/schedules/ID": "delete",
    "/runs/ID": "get",
    "/runs/ID/update": "post",
    "/runs/ID/schedules": "post",
    "/runs/ID/events": "get",
    "/runs/ID/resume": "post",
    "/runs/ID/cancel": "post",
    "/runs/ID/export": "get",
    "/runs/ID/outputs/ID": "get",
}
REPORT = "conversation run status markdown message choices reading notices written_by pause"
REPORT += " tables withheld unanswered skipped update_of changes"
USAGE = "seconds model_calls prompt_tokens completion_tokens searches pages models"


def lacking(wanted, present):
    return [name for name in wanted.split() if name not in present]


def test_commands_and_their_options():
    pages = dict(part.split("\n", 1) for part in command_help.page().split("\n## ")[1:])
    for command, options in COMMANDS.items():
        assert lacking(options, re.findall(r"[\w-]+", pages[command])) == []


def test_the_options_of_a_schedule():
    options = "--cron @daily --send x --timezone UTC --only-changes --json"
    parsed = build_parser().parse_args(["schedule", "add", "RUN", *options.split()])
    assert (parsed.send, parsed.timezone, parsed.only_changes) == (["x"], "UTC", True)


def test_python_names():
    # A package of the same name would hide a function once it is imported.
    research.runs()
    for name, parameters in FUNCTIONS.items():
        assert lacking(parameters, inspect.signature(getattr(research, name)).parameters) == []
    assert lacking("CitecrewError Event Report RunHandle", research.__all__) == []
    assert lacking("kind text at url code model prompt_tokens", research.Event.model_fields) == []


def test_settings():
    names = {
        it.validation_alias or PREFIX + name.upper() for name, it in Settings.model_fields.items()
    }
    assert lacking(OTHER_SETTINGS, names) == []
    assert lacking(OWN_SETTINGS, {name.removeprefix(PREFIX) for name in names}) == []


def test_routes():
    app = App()
    try:
        paths = requests.get(f"{app.url}/api/v1/openapi.json", timeout=30).json()["paths"]
    finally:
        app.kill()
    found = {re.sub(r"\{\w+\}", "ID", it).removeprefix("/api/v1"): paths[it] for it in paths}
    assert [path for path, methods in ROUTES.items() if lacking(methods, found.get(path, {}))] == []


def test_the_reports_json(sales_csv, lighthouses):
    computed = research.ask("total revenue by region", files=[sales_csv]).to_dict()
    quoted = research.ask("How tall is Skerry Point Lighthouse?").to_dict()
    assert lacking(REPORT, computed) + lacking(USAGE, computed["usage"]) == []
    assert lacking("text evidence support", computed["claims"][0]) == []
    assert lacking("id kind code columns rows figure", computed["evidence"][0]) == []
    assert lacking("id kind url title text relevance quality", quoted["evidence"][0]) == []
