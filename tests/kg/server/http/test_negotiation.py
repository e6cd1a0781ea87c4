import pytest

from kg.server.http.negotiation import find_best_media_type


@pytest.mark.parametrize(
    ("accept", "expected"),
    [
        ("", "application/json"),
        ("*/*", "application/json"),
        ("text/*", "text/csv"),
        ("*/*, text/html", "text/html"),
        ("text/html, text/csv", "text/html"),
        ("text/csv, text/html", "text/csv"),
        ("TEXT/HTML; charset=utf-8; Q=0.5, text/csv;q=0.4", "text/html"),
        ("application/json;q=0, */*", "text/csv"),
        ("image/gif, *; q=.2, */*; q=.2", "application/json"),
        ("a/b/c, malformed, , text/csv", "text/csv"),
        ("image/png", ""),
        ("malformed", ""),
    ],
)
def test_ranks_media_types_by_quality_specificity_and_order(accept, expected):
    assert find_best_media_type(accept, ("application/json", "text/csv", "text/html")) == expected
