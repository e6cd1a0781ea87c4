"""Split provisions into the smaller units that are compared: inserted provisions, points and annex items."""
