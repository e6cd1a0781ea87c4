"""A mapping that loads each value on first access."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache


class LazyMapping[Value](Mapping[str, Value]):
    """Maps each of `keys` to `load_value(key)`. Iterating over the keys or testing membership loads nothing."""

    def __init__(self, keys: Iterable[str], load_value: Callable[[str], Value]) -> None:
        self._keys = dict.fromkeys(keys)
        self._load_value = cache(load_value)

    def __getitem__(self, key: str) -> Value:
        if key not in self._keys:
            raise KeyError(key)
        return self._load_value(key)

    def __contains__(self, key: object) -> bool:
        return key in self._keys

    def __iter__(self) -> Iterator[str]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)
