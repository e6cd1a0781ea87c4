"""Find the flags of a match."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import filterfalse

from legislation.language import Language
from similarity.flags.alignment import DIRECTIVE, NATIONAL, SIDES, align_sentences, get_other_side
from similarity.flags.cue_changes import find_cue_changes
from similarity.flags.missing_text import find_missing_text
from similarity.flags.model import Flag
from similarity.flags.quantity_changes import collect_values, find_quantity_changes
from similarity.flags.sentences import split_sentences


def find_flags(
    directive_text: str,
    national_text: str,
    languages: tuple[Language, Language],
    other_directive_texts: Sequence[str] = (),
    other_national_texts: Sequence[str] = (),
) -> tuple[Flag, ...]:
    """Return the possible changes of meaning, in the directive's order. Across languages, only quantities are compared.

    `other_directive_texts` are the directive provisions matched with the same national provision, and
    `other_national_texts` the reverse. What one of them contains is neither omitted nor added.
    """
    texts = (directive_text, *other_directive_texts), (national_text, *other_national_texts)
    provisions = [[split_sentences(text, languages[side]) for text in dict.fromkeys(texts[side])] for side in SIDES]
    sentences = directive, national = provisions[DIRECTIVE][0], provisions[NATIONAL][0]
    values = [
        collect_values(quantity for provision in group for sentence in provision for quantity in sentence.quantities)
        for group in provisions
    ]
    if languages[DIRECTIVE] != languages[NATIONAL]:
        return tuple(find_quantity_changes(sentences, (), values))

    pairs = align_sentences(directive, national)
    # For each side, the pairs of its provision in all of its matches.
    all_pairs = (
        [pair for other in provisions[NATIONAL] for pair in align_sentences(directive, other)],
        [pair for other in provisions[DIRECTIVE] for pair in align_sentences(other, national)],
    )
    # Wording that is closer in another match is compared there.
    best_similarities = [
        {
            word: pair.similarity
            for pair in sorted(all_pairs[side], key=lambda pair: pair.similarity)
            for word in pair.get_anchor_words(side)
        }
        for side in SIDES
    ]
    best_pairs = [
        pair
        for pair in pairs
        if 2 * sum(best_similarities[NATIONAL][word] <= pair.similarity for word in pair.get_anchor_words(NATIONAL))
        > pair.anchor_count
    ]
    flags = [*find_quantity_changes(sentences, best_pairs, values)]
    flags += [flag for pair in best_pairs for flag in find_cue_changes(pair)]
    for side in SIDES:
        other_side = get_other_side(side)
        postings = defaultdict(set)
        for sentence in sentences[other_side]:
            for word in filterfalse(best_similarities[other_side].__contains__, sentence.words):
                postings[word.stem].add(sentence)
        flags += find_missing_text(side, sentences[side], best_pairs, best_similarities[side].keys(), postings)
    return tuple(sorted(dict.fromkeys(flags), key=lambda flag: flag.directive_span))
