"""What doccls raises, and what it warns with."""


class Error(Exception):
    """The base of doccls's exceptions."""

    __module__ = "doccls"


class ParameterError(Error, ValueError):
    """A parameter has a wrong value, or is a limit that the work would pass. `parameter` is its name."""

    __module__ = "doccls"

    def __init__(self, message: str, parameter: str = "") -> None:
        super().__init__(message)
        self.parameter = parameter


class DataError(Error, ValueError):
    """The texts or the labels cannot be used."""

    __module__ = "doccls"


class ModelError(Error, ValueError):
    """A file or a pickle is no model, is damaged or is from a newer release, or its encoder cannot be had."""

    __module__ = "doccls"


class ProcessError(Error, RuntimeError):
    """The doccls program is missing, is of another release, or was killed."""

    __module__ = "doccls"


class TrainingWarning(UserWarning):
    """A doubt about the data or the fit."""

    __module__ = "doccls"
