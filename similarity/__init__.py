"""Find the national provisions that transpose each provision of a directive."""
