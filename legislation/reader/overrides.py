"""Values from the user that override those detected in a file."""

from dataclasses import dataclass

from legislation.errors import UsageError
from legislation.jurisdiction import get_jurisdiction
from legislation.language import get_supported_language
from legislation.reader.identity import ActIdentity, parse_identity


@dataclass(frozen=True)
class Overrides:
    """The `language`, `jurisdiction` and `key` options. An invalid value raises `UsageError`."""

    language: str | None = None
    jurisdiction: str | None = None
    key: str | None = None

    def __post_init__(self) -> None:
        if self.language is not None:
            get_supported_language(self.language)
        jurisdiction_code, identity = get_jurisdiction(self.jurisdiction).code, self.parse_key()
        if jurisdiction_code and identity and identity.id.jurisdiction != jurisdiction_code:
            raise UsageError(f"key {self.key!r} does not belong to jurisdiction {jurisdiction_code!r}")

    def parse_key(self) -> ActIdentity | None:
        """Return the identity that `key` names, or None if `key` is not set."""
        if self.key is None:
            return None
        if identity := parse_identity(self.key):
            act_types = get_jurisdiction(identity.id.jurisdiction).types
            if identity.id.type in act_types or "other" in act_types:
                return identity
        raise UsageError(f"key must be an act key such as gr/law/2014/4261 or 32013L0036, got {self.key!r}")
