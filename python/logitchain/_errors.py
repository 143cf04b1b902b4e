"""The exceptions. Each is also the built-in one that a caller would expect."""


class Error(Exception):
    """Why there is no answer."""


class InputError(Error, ValueError):
    """The input is malformed or outside its range, or a file cannot be read or written."""


class UndefinedError(Error, ValueError):
    """The quantity does not exist for this input, such as the potential of a game that has none."""


class LimitError(Error, RuntimeError):
    """The job is past a stated limit of size, time or memory."""


class AccuracyError(Error, ArithmeticError):
    """The quantity exists, but could not be computed to the promised accuracy."""
