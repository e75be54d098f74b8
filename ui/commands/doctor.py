"""Check the settings, the model, the sources and the sandbox."""

from argparse import ArgumentParser, Namespace


def add_arguments(parser: ArgumentParser) -> None:
    """It takes none."""


def execute(arguments: Namespace) -> int:
    from research.doctor import diagnose
    from ui.terminal import print_text

    healthy = True
    for finding in diagnose():
        print_text(f"{'ok' if finding.ok else 'PROBLEM':<8}{finding.subject:<10}{finding.detail}")
        healthy &= finding.ok
    return 0 if healthy else 1
