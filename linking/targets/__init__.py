"""Link targets and the files that define them."""
