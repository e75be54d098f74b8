"""The two ways in which work ends early on purpose."""


class CitecrewError(Exception):
    """A fault that the person can act on. Its text is one sentence that says what to do."""


class Cancelled(BaseException):
    """The person pressed Stop. Not an `Exception`, so that no library's handler swallows it."""
