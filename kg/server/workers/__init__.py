"""Worker processes that run queries and render pages, and that can be terminated at any time."""
