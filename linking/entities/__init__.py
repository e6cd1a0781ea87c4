"""Links mentions of persons, places, organizations and landmarks to targets."""
