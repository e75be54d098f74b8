"""Real processes for the benchmarks that measure the whole product."""

import argparse
import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def lab_script(options: argparse.Namespace, name: str) -> Path:
    folder: Path = options.data.resolve().parent / "lab"
    return folder / name


@contextmanager
def serving(script: Path, *arguments: object) -> Iterator[str]:
    """Runs one of the lab's servers, and yields the address that it prints."""
    command = [sys.executable, str(script), *map(str, arguments), "--port", str(free_port())]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as process:
        try:
            assert process.stdout
            if not (address := process.stdout.readline().strip()):
                sys.exit(f"{script} did not start; check its path.")
            yield address
        finally:
            process.terminate()


@contextmanager
def fresh_home(search_url: str, **settings: str) -> Iterator[Path]:
    """Sets this process's environment for a new, keyless install that knows one search engine."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ.update(
            {
                "CITECREW_HOME": folder,
                "CITECREW_MODEL": "built-in",
                "CITECREW_SOURCES": "searxng",
                "CITECREW_ALLOW_HOSTS": "127.0.0.0/8",
                "SEARXNG_URL": search_url,
                "GRADIO_SERVER_NAME": "127.0.0.1",
            }
            | settings
        )
        yield Path(folder)
