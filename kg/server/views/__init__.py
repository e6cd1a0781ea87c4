"""The explorer. A view is a function of a `PageRequest` and a graph snapshot, and runs in a worker."""
