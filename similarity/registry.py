"""The registry of similarity methods. It names their functions as strings, because their modules import slowly."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from legislation.errors import UsageError

# An aligner model has a variant that needs the sentence encoder (semantic) and one that does not (lexical).
type AlignerVariant = Literal["lexical", "semantic"]

DEFAULT_METHOD = "aligned"
SEMANTIC_METHOD = "aligned-semantic"
PARAGRAPH_VECTORS = "paragraph-vectors"


@dataclass(frozen=True)
class MethodSpec:
    """A similarity method.

    Attributes:
        family: The aligner, or a kind of baseline. Embeddings and classifiers need a model from the user.
        function: A baseline's "module:function" in `similarity.baselines`. It takes the user's model if it needs one,
            then the lemmas of the directive's units and of the act's, then `options`. It returns a score matrix.
        threshold: The default minimum score of a match. docs/reference/transposition-methods.md explains the values.
        returns_vectors: Whether `function` instead takes a single list of units and returns a vector for each.
            The scores are then the cosines of the vectors.
        model_name: The `ModelFile.method` of the method's models, if it differs from the method's name.
        options: Keyword arguments for `function`.
    """

    family: Literal["aligner", "lexical", "embedding", "classifier"]
    function: str = ""
    threshold: float = 0.5
    returns_vectors: bool = False
    model_name: str = ""
    options: Mapping[str, object] = field(default_factory=dict)

    @property
    def is_supervised(self) -> bool:
        return self.family in ("aligner", "classifier")


# The thresholds for sum and average pooling, which give the same cosines, and for IDF pooling.
_WORD_VECTOR_THRESHOLDS = {
    "word2vec-cbow": (0.82, 0.71),
    "word2vec-skipgram": (0.92, 0.92),
    "fasttext-cbow": (0.87, 0.78),
    "fasttext-skipgram": (0.94, 0.94),
}
_LEARNERS = ("bayes", "logistic", "svm", "voting")

METHODS = {
    DEFAULT_METHOD: MethodSpec("aligner"),
    SEMANTIC_METHOD: MethodSpec("aligner", model_name=DEFAULT_METHOD),
    "tfidf": MethodSpec("lexical", "topic_models:compute_tfidf_cosines", 0.28),
    "lsa": MethodSpec("lexical", "topic_models:compute_lsa_vectors", 0.45, returns_vectors=True),
    "lda": MethodSpec("lexical", "topic_models:compute_lda_vectors", 0.57, returns_vectors=True),
    "usm-chars": MethodSpec("lexical", "usm:compute_usm", 0.28, options={"use_character_ngrams": True}),
    "usm-tokens": MethodSpec("lexical", "usm:compute_usm", 0.11, options={"use_character_ngrams": False}),
    **{
        f"{model_name}-{pooling}": MethodSpec(
            "embedding", "embeddings:embed_documents", threshold, True, model_name, {"pooling": pooling}
        )
        for model_name, (unweighted, weighted) in _WORD_VECTOR_THRESHOLDS.items()
        for pooling, threshold in (("sum", unweighted), ("average", unweighted), ("idf", weighted))
    },
    PARAGRAPH_VECTORS: MethodSpec("embedding", "embeddings:infer_paragraph_vectors", 0.63, returns_vectors=True),
    **{
        f"{learner}-{feature_space}": MethodSpec("classifier", "classifiers:score_all_pairs")
        for feature_space in ("tfidf", "lsa", "lda", "lsa+lda")
        for learner in _LEARNERS
    },
}
METHOD_NAMES = tuple(METHODS)
ALIGNER_METHODS = tuple(name for name, spec in METHODS.items() if spec.family == "aligner")
LEXICAL_METHODS = tuple(name for name, spec in METHODS.items() if spec.family == "lexical")
CLASSIFIER_METHODS = tuple(name for name, spec in METHODS.items() if spec.family == "classifier")
EMBEDDING_MODELS = (*_WORD_VECTOR_THRESHOLDS, PARAGRAPH_VECTORS)

# A short name selects the variant that scores best in Nanda et al. (2019).
_ALIASES = {
    "usm": "usm-chars",
    "word2vec": "word2vec-cbow-idf",
    "fasttext": "fasttext-skipgram-idf",
    "doc2vec": PARAGRAPH_VECTORS,
    **{model_name: f"{model_name}-idf" for model_name in _WORD_VECTOR_THRESHOLDS},
    **{learner: f"{learner}-tfidf" for learner in _LEARNERS},
}


def resolve_method_name(name: str) -> str:
    """Return the key in `METHODS` for a name or alias, or raise `UsageError`."""
    normalized_name = name.strip().lower().replace("_", "-").replace("tf-idf", "tfidf")
    if (method := _ALIASES.get(normalized_name, normalized_name)) not in METHODS:
        raise UsageError(
            f"unknown method {name!r}; use {', '.join((*ALIGNER_METHODS, *LEXICAL_METHODS))}, "
            "{word2vec,fasttext}-{cbow,skipgram}-{sum,average,idf}, "
            f"{PARAGRAPH_VECTORS}, or {{bayes,logistic,svm,voting}}-{{tfidf,lsa,lda,lsa+lda}}"
        )
    return method


def get_model_name(method: str) -> str:
    """Return the name under which the model of `method` is trained and stored."""
    return METHODS[method].model_name or method
