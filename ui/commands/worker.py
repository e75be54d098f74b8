"""Take runs from the queue that several machines share."""

import signal
import sys
import time
from argparse import ArgumentParser, Namespace

from tools.errors import CitecrewError


def add_arguments(parser: ArgumentParser) -> None:
    """It takes none."""


def execute(arguments: Namespace) -> int:
    from research import services
    from research.hosting import on_duty
    from research.settings import load_settings

    settings = load_settings()
    if settings.database_url is None:
        raise CitecrewError("A worker needs the shared database; set CITECREW_DATABASE_URL.")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    services.warm_up(settings)
    with on_duty(settings, "worker"):
        print("The worker is taking runs", file=sys.stderr)
        while True:
            time.sleep(3600)
