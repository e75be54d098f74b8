"""The arguments that the side-by-side benchmarks share."""

import argparse
from pathlib import Path


def parser_for(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    add = parser.add_argument
    add("--data", type=Path, required=True)
    add("--peer-python", type=Path, help="the Python of an environment with gpt-researcher")
    add("--model-url", required=True, help="an OpenAI-compatible server, such as the lab's relay")
    add("--model", default="gpt-4.1")
    add("--keep", type=Path, required=True, help="a folder for what the model wrote, to reuse")
    return parser
