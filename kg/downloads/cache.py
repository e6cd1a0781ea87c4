"""A disk cache of downloads, keyed by request."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from kg.core.atomic_write import open_atomic_writer
from ontology.identifiers import compute_digest


@dataclass(frozen=True)
class DownloadCache:
    """Stores each download in `directory`, with a checksum. If `refresh` is set, existing entries are ignored."""

    directory: Path
    refresh: bool = False

    def get_or_download(
        self, cache_key: tuple[str, ...], download: Callable[[], bytes], ttl_seconds: float
    ) -> tuple[bytes, bool]:
        """Return the content for `cache_key`, and whether it came from the cache."""
        path = self.directory / compute_digest(*cache_key)
        if not self.refresh and path.is_file() and time.time() - path.stat().st_mtime < ttl_seconds:
            checksum, _, data = path.read_bytes().partition(b"\n")
            if checksum == _compute_checksum(data):
                return data, True
        data = download()
        self.directory.mkdir(parents=True, exist_ok=True)
        with open_atomic_writer(path, durable=False) as file:
            file.write(_compute_checksum(data) + b"\n" + data)
        return data, False


def _compute_checksum(data: bytes) -> bytes:
    return sha256(data).hexdigest().encode()
