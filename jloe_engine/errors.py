"""Expected failures. Each message is a sentence for the user that names the cause."""

from collections.abc import Iterable


class JloeError(ValueError):
    """Anything that the user can understand and mend."""


class InputError(JloeError):
    """A file can't be read as it is."""


class ChoiceError(InputError):
    """A file can be read in several ways, and the reading option `option` must say which."""

    def __init__(self, message: str, option: str = "", choices: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.option, self.choices = option, list(choices)


class SettingsError(JloeError):
    """A setting is out of range, or contradicts another."""


class KeywordError(SettingsError, TypeError):
    """A keyword or a setting that doesn't exist."""


class NoThresholdError(SettingsError):
    """Scores have no usual hit threshold, and none was given."""


class AnalysisError(JloeError):
    """The data don't allow this analysis."""


class SlowRunError(AnalysisError):
    """A result would keep a page waiting too long, and has to be asked for."""


class StoreError(JloeError):
    """The library, the disk or a download failed."""


class MissingReferenceError(AnalysisError):
    """An analysis needs reference files that have been neither downloaded nor uploaded."""

    def __init__(self, need: str, keys: tuple[str, ...]) -> None:
        super().__init__(need, keys)
        self.need, self.keys = need, keys

    def __str__(self) -> str:
        return f"{self.need} In a terminal, run `jloe fetch {' '.join(self.keys)}`."


class CallWarning(UserWarning):
    """Calls were made, but need care: a screen failed, or its scale is not its reference's."""
