"""The graph directory: its stored objects, manifests and decision log, and the publishing of new versions."""
