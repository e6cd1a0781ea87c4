"""The keys of acts, and the components of the IRIs that nomokg generates."""

import datetime
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from hashlib import sha256
from urllib.parse import quote

DEFAULT_BASE_IRI = "https://w3id.org/nomokg/id/"
# The key prefix of an act that cannot be identified from its text.
LOCAL_KEY_PREFIX = "local/"

_CELEX_LETTERS = {"dir": "L", "reg": "R", "dec": "D", "dec_framw": "F"}
# "(02)" distinguishes acts with one number, and "R(01)" is the first corrigendum.
CELEX_SUFFIX = r"(?:\(\d\d\))?(?:R\(\d\d\))?"
_CELEX_KEY = re.compile(rf"3(\d{{4}})([LRDF])(\d{{4}})({CELEX_SUFFIX})")
_NUMBERED_KEY = re.compile(r"([a-z]{2})/([a-z]+)/(\d{4})/(\d{1,6})")
# The last segment is the code of a Spanish autonomous community, or the first page of a German act in another act.
_QUALIFIED_KEY = re.compile(r"(es(?=.*[a-z]$)|de(?=.*\d$))/([a-z]+)/(\d{4})/(\d{1,6})/([a-z]{2}|\d{1,5})")
_REGISTER_KEY = re.compile(r"(nl)/(bwbr)/(\d{1,7})")
_NAMED_KEY = re.compile(r"([a-z]{2})/(constitution|code/(\w+))")
_DECISION_KEY = re.compile(r"([a-z]{2})/decision/(\d{4})/([\w-]+)")
_EU_DECISION_KEY = re.compile(r"eu/dec/(\d{1,4}-\d{1,4})")
_VERSION_KEY = re.compile(r"0(\d{4}[LRDF]\d{4}(?:\(\d\d\))?)-(\d{8})|(.+)@(\d{4}-\d\d-\d\d)", re.IGNORECASE)
_DATED_KEY = re.compile(r"([a-z]{2})/([a-z]+)/(\d{4})-(\d\d-\d\d)")


@dataclass(frozen=True, slots=True)
class ActId:
    """The identifier of an act, as a citation gives it.

    A Luxembourg act has a `day` ("06-28") instead of a `number`. A Greek decision has its protocol number as `name`. A
    code or constitution has the `year` 0. `suffix` is what follows the number in a CELEX number, such as "(02)".
    An EU decision whose CELEX number is unknown has its printed number as `name`. If an act has both a `number` and
    a `day`, only its IRI contains the `day`.

    >>> ActId.parse("32013l0036")
    ActId(jurisdiction='EU', type='dir', year=2013, number=36, day='', name='', suffix='')
    >>> ActId("GR", "law", 2014, 4261).key
    'gr/law/2014/4261'
    """

    jurisdiction: str
    type: str
    year: int
    number: int = 0
    day: str = ""
    name: str = ""
    suffix: str = ""

    @property
    def key(self) -> str:
        if self.jurisdiction == "EU" and self.name:
            return f"eu/{self.type}/{self.name}"
        if self.jurisdiction == "EU":
            return f"3{self.year}{_CELEX_LETTERS[self.type]}{self.number:04}{self.suffix}"
        year = f"{self.year}-{self.day}" if self.day and not self.number else self.year
        segments = (self.jurisdiction.lower(), self.type, year, self.number, self.name)
        return "/".join(str(segment) for segment in segments if segment)

    @property
    def is_corrigendum(self) -> bool:
        return "R" in self.suffix

    @classmethod
    def parse(cls, key: str) -> ActId | None:
        """Parse `key` in any letter case. Return None if it is not the key of an act."""
        if match := _CELEX_KEY.fullmatch(key.strip().upper()):
            act_type = next(name for name, letter in _CELEX_LETTERS.items() if letter == match[2])
            return cls("EU", act_type, int(match[1]), int(match[3]), suffix=match[4])
        if match := _EU_DECISION_KEY.fullmatch(key.strip().lower()):
            number, year = sorted(map(int, match[1].split("-")))
            return cls("EU", "dec", year, number, name=match[1])
        if match := _DECISION_KEY.fullmatch(key.strip().lower()):
            return cls(match[1].upper(), "decision", int(match[2]), name=match[3].upper())
        if match := _NUMBERED_KEY.fullmatch(key.strip().lower()):
            return cls(match[1].upper(), match[2], int(match[3]), int(match[4]))
        if match := _QUALIFIED_KEY.fullmatch(key.strip().lower()):
            return cls(match[1].upper(), match[2], int(match[3]), int(match[4]), name=match[5])
        if match := _REGISTER_KEY.fullmatch(key.strip().lower()):
            return cls(match[1].upper(), match[2], 0, int(match[3]))
        if match := _DATED_KEY.fullmatch(key.strip().lower()):
            return cls(match[1].upper(), match[2], int(match[3]), day=match[4])
        if match := _NAMED_KEY.fullmatch(key.strip().lower()):
            return cls(match[1].upper(), match[2].partition("/")[0], 0, name=match[3] or "")
        return None


def format_version_key(key: str, date: datetime.date) -> str:
    """Return the key of the version of the act `key` that was consolidated on `date`.

    >>> [format_version_key(key, datetime.date(2022, 5, 28)) for key in ("31993L0013", "it/dl/2020/1")]
    ['01993L0013-20220528', 'it/dl/2020/1@2022-05-28']
    """
    return f"0{key[1:]}-{date:%Y%m%d}" if _CELEX_KEY.fullmatch(key) else f"{key}@{date}"


def split_version_key(key: str) -> tuple[str, datetime.date | None]:
    """Return the act key and the date in a result of `format_version_key`, or `(key, None)` for any other key."""
    if match := _VERSION_KEY.fullmatch(key.strip()):
        with suppress(ValueError):
            return match[3] or f"3{match[1]}", datetime.date.fromisoformat(match[2] or match[4])
    return key, None


def compute_digest(*parts: str) -> str:
    """Return a short deterministic hash of `parts`."""
    return sha256("\0".join(parts).encode()).hexdigest()[:20]


@lru_cache(maxsize=10_000)
def encode_iri_segment(text: str) -> str:
    """Percent-encode `text` as one segment of an IRI path. ASCII and Greek letters are not encoded."""
    return re.sub(r"[^A-Za-z0-9Α-Ωά-ώ_-]+", lambda match: quote(match[0], safe=""), text)
