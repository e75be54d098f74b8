"""Answer a question from the web, from your files, or both."""

from argparse import ArgumentParser, Namespace
from typing import Any

import research
from tools.errors import CitecrewError
from ui.commands.options import (
    add_batch_option,
    add_database_option,
    add_json_option,
    add_out_option,
    read_source,
)


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    asked = parser.add_mutually_exclusive_group(required=True)
    asked.add_argument("question", nargs="?", metavar="QUESTION")
    add_batch_option(asked, '{"question", "files"}; each starts a new conversation')
    many: dict[str, Any] = {"action": "append", "default": []}
    add(
        "--file",
        **many,
        type=read_source,
        metavar="PATH",
        help="a table, a document, a folder, or a link to a file",
    )
    add_database_option(parser)
    add("--url", **many, help="a page or PDF to read")
    add("--conversation", metavar="ID", help="follow up in this conversation")
    add("--model", metavar="NAME", help="a model's name, or built-in for none")
    add("--web", choices=["auto", "on", "off"], default="auto", help="whether to search")
    add("--depth", choices=["quick", "standard", "deep"], default="standard")
    add(
        "--review",
        choices=["none", "plan", "error", "plan-and-answer", "all"],
        default="none",
        help="where to pause for your review",
    )
    add("--section", **many, metavar="HEADING", help="a section that a deep report should have")
    add("--include-domain", **many, metavar="DOMAIN", help="search only these domains")
    add("--exclude-domain", **many, metavar="DOMAIN", help="leave these domains out")
    add("--recent", choices=["day", "week", "month", "year"], help="ask for recent results")
    add("--refresh", action="store_true", help="bypass cached searches and pages")
    add_out_option(parser)
    add_json_option(parser)


def execute(arguments: Namespace) -> int:
    from ui.progress import showing_reading
    from ui.terminal import can_ask, check_destination, see_through

    if arguments.batch:
        return _batch(arguments)
    check_destination(arguments.out, arguments.data, arguments.file)
    with showing_reading():
        handle = research.start(
            arguments.question,
            files=arguments.file,
            conversation=arguments.conversation,
            attended=can_ask(),
            **_options(arguments),
        )
    return see_through(handle, as_json=arguments.json, out=arguments.out, data=arguments.data)


def _options(arguments: Namespace) -> dict[str, Any]:
    same = ("model", "web", "depth", "review", "recent", "refresh")
    return {name: getattr(arguments, name) for name in same} | {
        "databases": arguments.database,
        "urls": arguments.url,
        "outline": arguments.section,
        "include_domains": arguments.include_domain,
        "exclude_domains": arguments.exclude_domain,
    }


def _batch(arguments: Namespace) -> int:
    from ui.commands.batch import Question, read_batch
    from ui.terminal import print_report, watch

    if arguments.out or arguments.conversation:
        raise CitecrewError("--batch prints its results; leave out --out and --conversation.")
    for line in read_batch(arguments.batch, Question):
        if isinstance(line, CitecrewError):
            report = research.Report(question="", status="failed", message=str(line))
        else:
            files = arguments.file + line.paths(arguments.batch.parent)
            report = watch(research.start(line.question, files=files, **_options(arguments)))
        print_report(report, as_json=arguments.json)
        if report.status == "cancelled":
            raise KeyboardInterrupt
    return 0
