"""Detect a write that would replace a value which its author has not seen."""

from collections.abc import Mapping

from legislation.errors import InputError


class ConflictError(InputError):
    """A review or an assessment was not saved, because someone else changed it after it was read.

    Attributes:
        values: The saved value and the submitted value of each conflicting field, by the field's name.
    """

    def __init__(self, values: Mapping[str, tuple[str, str]]) -> None:
        super().__init__(values)
        self.values = values

    def __str__(self) -> str:
        return "; ".join(
            f"the {name} was changed elsewhere to {saved!r}, and yours is {submitted!r}"
            for name, (saved, submitted) in self.values.items()
        )


def check_conflicts(expected: Mapping[str, str] | None, **fields: tuple[str, str | None]) -> None:
    """Raise `ConflictError` if a saved value is neither the `expected` nor the submitted one.

    Each of `fields` is (saved value, submitted value or None). Differences in white space are no conflict, because
    a browser changes the line endings of a form's values.
    """
    conflicts = {
        name: (saved, submitted)
        for name, (saved, submitted) in fields.items()
        if submitted is not None and saved.split() not in ((expected or {}).get(name, saved).split(), submitted.split())
    }
    if conflicts:
        raise ConflictError(conflicts)
