"""Publish this checkout as a Hugging Face Space."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from research.space import deploy, space_files


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("space", metavar="OWNER/NAME")
    parser.add_argument("--private", action="store_true", help="create it as a private Space")
    parser.add_argument("--zero-gpu", action="store_true", help="create it on the free hardware")
    parser.add_argument("--dry-run", action="store_true", help="list the files; send nothing")


def execute(arguments: Namespace) -> int:
    checkout = Path(__file__).parents[2]
    if arguments.dry_run:
        files = space_files(checkout)
        print(*files, f"Would upload these {len(files)} files to {arguments.space}.", sep="\n")
    else:
        print(deploy(checkout, arguments.space, arguments.private, arguments.zero_gpu))
    return 0
