from ner.tagger import load_greek_tagger
from ner.training.sampling import label_passages, sample_passages


def test_labels_all_tokens_and_prefers_new_entities(monkeypatch):
    plain = "Η ισχύς του παρόντος αρχίζει από τη δημοσίευσή του. "
    assert sum(len(part.tags) for part in label_passages(plain * 50, load_greek_tagger())) == 500
    texts_with_entities = [
        f"Ισχύει στον Δήμο {town} και στο Δασαρχείο {town}." for town in ("Άρτας", "Κοζάνης", "Βέροιας", "Δράμας")
    ]
    monkeypatch.setattr("ner.training.sampling.MAX_PASSAGE_COUNT", 4)
    sampled = sample_passages([plain] * 6 + texts_with_entities, load_greek_tagger(), 0, print)
    assert len(sampled) == 4
    assert sum(part.tags.any() for part in sampled) >= 3
