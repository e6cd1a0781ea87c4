"""Runs the training stages, from labelled documents to a model file."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import chain
from math import ceil

import keras
import numpy as np

from legislation.errors import InputError
from ner.datasets.documents import Document
from ner.features import UNKNOWN_INDEX, FeatureEncoder
from ner.metrics import NerScores, score_spans
from ner.model_file import ModelMetadata
from ner.tagger import Tagger
from ner.tokenizer import compile_token_pattern
from ner.training import cnn, paper_networks, sampling
from ner.training.annotation_gaps import split_annotation_gaps
from ner.training.corpus import Corpus
from ner.training.examples import TaggedSentence, build_batches, build_sequence, extract_tagged_sentences
from ner.training.lexicon import Lexicon, build_lexicon
from ner.training.onnx_export import export_network
from ner.training.options import DEFAULT_ARCHITECTURE, SHAPE_FEATURES, TrainingOptions
from ner.training.passages import Passage, encode_passage
from ner.training.teachers import TeacherEnsemble, build_recurrent_network
from ner.training.training_data import TrainingData, partition_sentences
from ner.training.training_loop import fit_crf_network, scale_entity_odds
from ner.training.vectors import WordVectors

type ProgressCallback = Callable[[str], None]
type EpochPassages = Callable[[int], list[Passage]]

# Each teacher's network builder and its fraction of the epochs. The first teacher also samples the unlabelled text.
TEACHERS = ((cnn.build_cnn_network, 1.0), (build_recurrent_network, 0.7)) * 2
STUDENT_DROPOUT_FACTOR = 0.4
# The model that detects annotation gaps must stop before it overfits to them.
GAP_DETECTOR_EPOCHS = 3
# Compensates for the bias toward the "outside" tag that missing labels cause.
ENTITY_ODDS_FACTOR = 1.3
RELATED_PASSES = 2
_MIN_VECTOR_COVERAGE = 0.2
_CALIBRATION_SENTENCE_COUNT = 4000


def train_tagger(
    data: TrainingData,
    vectors: WordVectors | None,
    unlabelled: Corpus,
    candidates: Sequence[TrainingOptions],
    report: ProgressCallback,
) -> tuple[bytes, NerScores]:
    """Return the model file of the best of `candidates`, and its scores on the held-out documents."""
    options = candidates[0]
    report(f"language: {data.language}; types: {', '.join(data.types)}")
    if vectors is None:
        from ner.training.embeddings import train_word_vectors  # Imports gensim, which is optional.

        texts = chain(unlabelled, (document.text for document in data.training))
        vectors = train_word_vectors(texts, data.language, options.seed, report, min_count=2)
    trainer = Trainer(data, vectors.truncate_vocabulary(), unlabelled, report)
    skipped = trainer.exclude_annotation_gaps(options) if data.partly_labelled else []
    if data.train_on_held_out:
        trainer.include_held_out()
    if options.is_paper_architecture:
        model = trainer.train_paper_model(candidates)
    elif unlabelled.files:
        model = trainer.train_student_model(options, skipped)
    else:
        model = trainer.train_crf_model(options, "network", trainer.schedule_related_passages(options))
    return model, trainer.score_held_out(model)


class Trainer:
    def __init__(self, data: TrainingData, vectors: WordVectors, unlabelled: Corpus, report: ProgressCallback) -> None:
        self._data, self._vectors, self._unlabelled = data, vectors, unlabelled
        self._report = report
        self._training, self._held_out = data.training, data.held_out
        self._lexicons: dict[str, Lexicon] = {}

        tokens = [token for sentence in self._extract_sentences(self._training) for token in sentence.tokens]
        self._token_counts = Counter(tokens)
        word_indices = FeatureEncoder(data.language, {"word": vectors.words}).encode_tokens(tokens)
        coverage = float(np.mean(word_indices != UNKNOWN_INDEX)) if tokens else 0
        report(f"{len(tokens):,} tokens for training, {coverage:.0%} of them with a word vector")
        if coverage < _MIN_VECTOR_COVERAGE:
            raise InputError(f"only {coverage:.0%} of the tokens have a vector; expected {data.language!r} vectors")

    def exclude_annotation_gaps(self, options: TrainingOptions) -> list[Document]:
        """Remove the annotation gaps from both splits, and return the gaps of the training split."""
        detector_options = TrainingOptions.from_defaults(
            DEFAULT_ARCHITECTURE, options.shapes, options.seed, epochs=GAP_DETECTOR_EPOCHS
        )
        detector = Tagger(self.train_crf_model(detector_options, "gap detector", lambda epoch: []), "the gap detector")
        self._training, skipped = split_annotation_gaps(self._training, detector)
        self._held_out = split_annotation_gaps(self._held_out, detector)[0] or self._held_out
        word_count = sum(len(document.text.split()) for document in skipped)
        self._report(f"{len(skipped)} passages of {word_count:,} words seem to be unlabelled")
        return skipped

    def train_paper_model(self, candidates: Sequence[TrainingOptions]) -> bytes:
        """Train a network with each of `candidates`, and return the model with the lowest held-out loss."""
        data, results = self._data, []
        encoder = paper_networks.build_paper_encoder(self._token_counts, self._vectors, data.language, candidates[0])
        training, held_out = self._extract_sentences(self._training), self._extract_sentences(self._held_out)
        for options in candidates:
            name = f"{options.units} units, batches of {options.batch_size}, dropout {options.dropout}"
            self._report(f"{options.architecture}: {name}")
            _reset_keras(options.seed)
            network = paper_networks.build_paper_network(encoder, self._vectors, len(data.types), options)
            loss = paper_networks.fit_paper_network(network, encoder, training, held_out, options, self._report)
            results.append((loss, name, self.export_model(network, encoder, options)))
        loss, name, model = min(results)
        self._report(f"lowest held-out loss: {loss:.4f}, with {name}")
        return model

    def train_student_model(self, options: TrainingOptions, skipped: Iterable[Document]) -> bytes:
        """Train the teachers, then distill them into one network on the labelled and the unlabelled text."""
        taggers = []
        for number, (build_network, epoch_fraction) in enumerate(TEACHERS, 1):
            seed, epochs = options.seed * 10 % 2**30 + number, ceil(options.epochs * epoch_fraction)
            teacher_options = replace(options, seed=seed, epochs=epochs)
            schedule = self.schedule_related_passages(teacher_options)
            model = self.train_crf_model(teacher_options, f"teacher {number}", schedule, build_network)
            taggers.append(Tagger(model, "a teacher"))
        gap_passages = [passage for gap in skipped for passage in sampling.label_passages(gap.text, taggers[0])]
        sampled = sampling.sample_passages(self._unlabelled, taggers[0], options.seed, self._report)
        self._report(f"{sum(len(passage.tags) for passage in sampled):,} model-labelled tokens")
        return self.train_crf_model(
            replace(options, dropout=options.dropout * STUDENT_DROPOUT_FACTOR),
            "student",
            lambda epoch: [*gap_passages, *_select_epoch_passages(sampled, epoch, options.epochs)],
            teachers=TeacherEnsemble(taggers),
        )

    def schedule_related_passages(self, options: TrainingOptions) -> EpochPassages:
        """Spread the related text over the first half of the epochs, so that later epochs override its conventions."""
        early_epochs = (options.epochs + 1) // 2
        passages = self._encode_passages(partition_sentences(self._data.related, 300), options) * RELATED_PASSES
        return lambda epoch: _select_epoch_passages(passages, epoch, early_epochs)

    def include_held_out(self) -> None:
        self._training = [*self._training, *self._held_out]
        self._report("training on the held-out text too, so the reported scores overestimate the accuracy")

    def train_crf_model(
        self,
        options: TrainingOptions,
        name: str,
        get_extra_passages: EpochPassages,
        build_network: Callable[[Lexicon, int, TrainingOptions], keras.Model] = cnn.build_cnn_network,
        teachers: TeacherEnsemble | None = None,
    ) -> bytes:
        lexicon = self._get_lexicon(options.shapes)
        _reset_keras(options.seed)
        network = build_network(lexicon, len(self._data.types), options)
        fit_crf_network(
            network,
            lexicon.encoder,
            self._encode_passages(self._training, options),
            get_extra_passages,
            options,
            lambda epoch, loss: self._report(f"{name}: epoch {epoch}/{options.epochs}, loss {loss:.4f}"),
            teachers,
        )
        # A student inherits this bias from its teachers.
        if self._data.partly_labelled and not teachers:
            scale_entity_odds(network, ENTITY_ODDS_FACTOR)
        model = self.export_model(network, lexicon.encoder, options)
        overlap, strict = self.score_held_out(model)
        self._report(f"{name}: held-out F1 {overlap.macro.f1:.3f} overlap, {strict.micro.f1:.3f} strict")
        return model

    def export_model(self, network: keras.Model, encoder: FeatureEncoder, options: TrainingOptions) -> bytes:
        data, has_crf = self._data, options.architecture.endswith("crf")
        metadata = ModelMetadata(
            data.language,
            options.architecture,
            data.types,
            data.label_types,
            data.punctuated,
            {feature: list(values) for feature, values in encoder.vocabularies.items()},
            network.get_layer("crf").get_weights()[0].tolist() if has_crf else None,
        )
        return export_network(network, metadata, self._measure_max_activations(network, encoder))

    def score_held_out(self, model: bytes) -> NerScores:
        """Score the exported `model`, which is the file that users run, on the held-out documents."""
        sentences = [sentence for document in self._held_out for sentence in document.split_sentences()]
        predicted = Tagger(model, "the new model").tag_texts([sentence.text for sentence in sentences])
        return score_spans(zip((sentence.spans for sentence in sentences), predicted, strict=True))

    def _measure_max_activations(self, network: keras.Model, encoder: FeatureEncoder) -> list[float]:
        if not any(isinstance(layer, keras.layers.Conv1D) for layer in network.layers):
            return []
        sentences = self._extract_sentences(self._training)
        sample = [
            build_sequence(encoder.encode_tokens(sentence.tokens), sentence.tags, network.output.shape[-1])
            for sentence in sentences[:: 1 + len(sentences) // _CALIBRATION_SENTENCE_COUNT]
        ]
        return cnn.measure_max_activations(network, build_batches(sample, 128, np.random.default_rng(0)))

    def _get_lexicon(self, shapes: str) -> Lexicon:
        if shapes not in self._lexicons:
            corpus_counts = self._token_counts.copy()
            for text in self._unlabelled:
                corpus_counts.update(compile_token_pattern(False).findall(text))
            self._lexicons[shapes] = build_lexicon(
                self._token_counts, corpus_counts, self._vectors, self._data.language, SHAPE_FEATURES[shapes]
            )
        return self._lexicons[shapes]

    def _encode_passages(self, documents: Iterable[Document], options: TrainingOptions) -> list[Passage]:
        encoder = self._get_lexicon(options.shapes).encoder
        return [
            encode_passage(sentences, encoder, self._data.punctuated)
            for document in documents
            if (sentences := self._extract_sentences([document]))
        ]

    def _extract_sentences(self, documents: Iterable[Document]) -> list[TaggedSentence]:
        types, punctuated = self._data.types, self._data.punctuated
        return [
            sentence for document in documents for sentence in extract_tagged_sentences(document, types, punctuated)
        ]


def _select_epoch_passages(passages: list[Passage], epoch: int, epochs: int) -> list[Passage]:
    """Return the passages for `epoch`, when `passages` are distributed over the first `epochs` epochs."""
    return passages[epoch::epochs] if epoch < epochs else []


def _reset_keras(seed: int) -> None:
    keras.backend.clear_session()
    keras.utils.set_random_seed(seed)
