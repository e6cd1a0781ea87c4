from collections import Counter

import numpy as np
import pytest

from ner.tagger import Tagger
from ner.training.examples import build_batches, build_sequence
from ner.training.options import TrainingOptions


@pytest.mark.training
@pytest.mark.parametrize("architecture", ["cnn-crf", "bilstm-lr", "bilstm-bilstm-lr", "bilstm-crf"])
def test_exported_model_matches_keras_in_any_batch(sample_tokens, word_vectors, lexicon, keras, architecture):
    from ner.model_file import ModelMetadata
    from ner.training import cnn, paper_networks
    from ner.training.onnx_export import export_network

    options = TrainingOptions.from_defaults(architecture, "fine", 0, units=16)
    rng = np.random.default_rng(0)
    texts = [list(rng.choice(sample_tokens, size)) for size in (30, 1, 7, 19)]
    if options.is_paper_architecture:
        encoder = paper_networks.build_paper_encoder(Counter(sample_tokens * 2), word_vectors, "el", options)
        network, max_activations = paper_networks.build_paper_network(encoder, word_vectors, 2, options), []
    else:
        encoder, network = lexicon.encoder, cnn.build_cnn_network(lexicon, 2, options)
        sequences = [build_sequence(encoder.encode_tokens(text), np.zeros(len(text), int), 5) for text in texts]
        max_activations = cnn.measure_max_activations(network, build_batches(sequences, 4, rng))
    vocabularies = {feature: list(values) for feature, values in encoder.vocabularies.items()}
    metadata = ModelMetadata("el", architecture, ["a", "b"], {}, False, vocabularies, None)
    tagger = Tagger(export_network(network, metadata, max_activations), "model")

    def run_exported(*batch_texts):
        tokens = [token for text in batch_texts for token in text]
        return tagger.compute_tag_scores(
            *encoder.encode_distinct_tokens(tokens), np.array([len(text) for text in batch_texts])
        )

    padded = keras.utils.pad_sequences([encoder.encode_tokens(text) for text in texts], padding="post")
    expected = np.concatenate([scores[: len(text)] for scores, text in zip(network(padded), texts, strict=True)])
    assert np.abs(run_exported(*texts) - expected).max() < 0.03 * np.abs(expected).max()
    assert np.allclose(run_exported(*texts), np.concatenate([run_exported(text) for text in texts]), atol=1e-5)
