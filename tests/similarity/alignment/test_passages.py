from similarity.alignment.passages import split_passages


def test_passages_keep_all_words_up_to_max_count():
    text = "One two three. " * 30 + "word " * 150
    assert " ".join(split_passages(text, 99)).split() == text.split()
    assert split_passages(text, 2) == split_passages(text, 99)[:2]
