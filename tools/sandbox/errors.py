"""How analysis code fails."""

from tools.errors import CitecrewError


class CodeError(CitecrewError):
    """The code was refused, raised an exception, or reached a limit.

    The text and `traceback` may quote cell values. `masked` says what it can without any.
    """

    def __init__(self, message: str, traceback: str = "", masked: str = "") -> None:
        super().__init__(message)
        self.traceback = traceback or message
        self.masked = masked or message
