"""The warning for a graph that was built before private persons were omitted by default."""

import logging

from kg.storage.graph_directory import GraphDirectory

logger = logging.getLogger(__name__)


def warn_if_rebuild_required(directory: GraphDirectory) -> None:
    """Log a warning if the graph has acts and its manifest has no `private_persons` setting."""
    manifest = directory.read_manifest()
    if manifest.sources and manifest.private_persons is None:
        logger.warning(
            "The graph in %s needs a rebuild: an earlier version of nomokg built it, so queries can list the private "
            "persons in its acts. Run `nomokg build --no-private-persons` on it, or keep them with --private-persons.",
            directory.path,
        )
