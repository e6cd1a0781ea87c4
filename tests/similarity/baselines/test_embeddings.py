import numpy as np
import pytest

from similarity.baselines.embeddings import compute_ngram_hashes, embed_documents
from similarity.model_file import ModelFile


@pytest.mark.training
@pytest.mark.parametrize("word", ["a", "fountain", "immobilisé", "πλοίο"])
def test_ngram_hashes_match_gensim(word):
    fasttext = pytest.importorskip("gensim.models.fasttext")
    assert list(compute_ngram_hashes(word)) == fasttext.ft_ngram_hashes(word, 3, 6, 2**32)


def test_embeds_documents_with_released_fasttext_format():
    arrays = {"vectors": np.array([[1, 0]], np.float32), "grams": np.array([[0, 2], [0, 2]], np.float32)}
    model = ModelFile("fasttext-cbow", {"languages": ["en"], "words": ["ship"], "counts": [5]}, arrays)
    assert embed_documents(model, [["ship", "unknown"]], "average").tolist() == [[0.5, 1]]
