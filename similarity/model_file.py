"""Model files: NumPy archives of arrays and a JSON description, so that loading one executes no code.

Users keep these files, so every array name and metadata key is a stored format and must not change. The module that
writes a name defines it as a string, independent of any attribute name.
"""

import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from legislation.errors import InputError

type ModelArrays = Mapping[str, NDArray[Any]]

# Metadata keys of embeddings and classifiers.
LANGUAGES_KEY, VOCABULARY_KEY = "languages", "words"

_FORMAT = "nomokg transposition 1"


@dataclass(frozen=True, eq=False)
class ModelFile:
    """A trained model. `method` is its model name in the registry, and `metadata` holds JSON values."""

    method: str
    metadata: Mapping[str, Any]
    arrays: ModelArrays

    def to_bytes(self) -> bytes:
        description = json.dumps({"format": _FORMAT, "method": self.method, "about": self.metadata})
        members = {"description": np.frombuffer(description.encode(), np.uint8), **self.arrays}
        output = io.BytesIO()
        with zipfile.ZipFile(output, "w") as archive:
            for name, array in members.items():
                member = io.BytesIO()
                np.save(member, array, allow_pickle=False)
                # ZipInfo has a fixed default timestamp, so equal models give equal bytes.
                entry = zipfile.ZipInfo(f"{name}.npy")
                archive.writestr(entry, member.getvalue(), zipfile.ZIP_DEFLATED, compresslevel=1)
        return output.getvalue()

    @classmethod
    def from_path(cls, path: Path) -> ModelFile:
        try:
            with path.open("rb") as file, np.load(file, allow_pickle=False) as archive:
                arrays = dict(archive)
            description = json.loads(arrays.pop("description").tobytes())
            if description["format"] != _FORMAT:
                raise ValueError(f"format must be {_FORMAT!r}, got {description['format']!r}")
            return cls(description["method"], description["about"], arrays)
        except OSError as error:
            raise InputError(f"{path}: {str(error.strerror).lower()}") from error
        except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
            raise InputError(
                f"{path}: not a model from `nomokg train transposition` or `nomokg train embeddings --method`"
            ) from error
