"""The multilingual sentence encoder, which needs the `multilingual` extra."""
