"""Start the page; the same as `python app.py`."""

from argparse import ArgumentParser, Namespace


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=int, metavar="N", help="7860 unless given")


def execute(arguments: Namespace) -> int:
    from ui.server import serve

    serve(arguments.port)
    return 0
