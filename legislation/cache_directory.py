"""The location of downloads, encoded vectors and search indexes."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def get_cache_directory() -> Path:
    """Return the directory that `NOMOKG_CACHE` names, or else the user's cache directory for nomokg."""
    return Path(os.environ.get("NOMOKG_CACHE") or user_cache_path("nomokg"))
