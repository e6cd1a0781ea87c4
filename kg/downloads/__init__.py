"""Downloads of acts, lists of national measures and link targets."""
