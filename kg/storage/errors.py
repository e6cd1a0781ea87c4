"""The error for a damaged file of a graph directory."""

from legislation.errors import InputError


class DamagedGraphError(InputError):
    """Raised when a stored file is missing or corrupt and a build can try to recreate it."""

    @classmethod
    def from_path(cls, path: object) -> DamagedGraphError:
        return cls(f"{path}: missing or corrupt; run `nomokg build --repair`")
