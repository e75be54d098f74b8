"""Model faults that a run can carry on from."""


class UnusableReply(Exception):
    """The model gave no answer of the shape asked for. The role's built-in form takes over."""
