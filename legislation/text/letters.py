"""The contents of regular-expression classes for the letters of the EU's official languages, by case."""

_LATIN_EXTENDED = "".join(map(chr, (*range(0x100, 0x180), *range(0x218, 0x21C))))

LOWER_CASE = "a-zß-öø-ÿά-ώа-я" + "".join(filter(str.islower, _LATIN_EXTENDED))
UPPER_CASE = "A-ZÀ-ÖØ-ÞΑ-ΩΆ-ΏА-Я" + "".join(filter(str.isupper, _LATIN_EXTENDED))
