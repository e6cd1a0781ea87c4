"""The linkers that handle Greek only."""
