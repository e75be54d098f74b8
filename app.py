"""Starts the page. This is also the entry point of a Hugging Face Space."""

import sys

from ui.cli import main

if __name__ == "__main__":
    sys.exit(main(["serve", *sys.argv[1:]]))
