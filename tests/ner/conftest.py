import pytest


@pytest.fixture(scope="session")
def extract_entities():
    """A function that returns the (text, type) of each span in a text."""
    return lambda text, spans: [(text[span.start : span.end], span.type) for span in spans]


ENCODERS = {
    "utf-8": lambda text: text.encode(),
    "utf-8-sig": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "cp1253": lambda text: text.encode("cp1253"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "spaces": lambda text: text.replace("\t", "  ").encode(),
    "trailing-whitespace": lambda text: f"{text}\n \n\t\n".encode(),
}


@pytest.fixture(params=ENCODERS)
def encode(request):
    """A function that encodes text with one of the encodings and whitespace conventions that editors produce."""
    return ENCODERS[request.param]
