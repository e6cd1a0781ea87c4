import pytest

from similarity.baselines.classifiers import ClassifierTrainer, LabeledPair, predict_labels, score_all_pairs


@pytest.mark.parametrize("method", ["bayes-lsa", "logistic-tfidf", "svm-lsa", "voting-tfidf"])
def test_matrix_scores_match_pairwise_predictions(method):
    documents = [(f"w{index}", f"w{index + 1}", f"v{index % 3}") for index in range(8)]
    examples = [LabeledPair(left, right, left == right) for left in documents for right in documents]
    balanced_examples = [example for example in examples if example.is_match] + examples[1::9]
    model = ClassifierTrainer(balanced_examples, ["en"]).train_classifier(method)
    labels = predict_labels(model, examples)
    assert (score_all_pairs(model, documents, documents).ravel() >= 0.5).tolist() == labels.tolist()
    assert labels.any()
    assert not labels.all()


def test_model_uses_released_array_names_and_metadata_keys():
    examples = [LabeledPair(("ship",), ("ship", "port"), True), LabeledPair(("ship",), ("road",), False)]
    model = ClassifierTrainer(examples, ["en"]).train_classifier("svm-lsa+lda")
    assert list(model.arrays) == ["idf", "lsa", "lda", "weights"]
    assert model.metadata == {"languages": ["en"], "words": ["ship", "port", "road"]}
