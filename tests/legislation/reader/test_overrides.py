import pytest

import kg
from legislation.errors import InputError, UsageError


def test_options_override_detected_values(read_text_acts, example):
    (act,) = kg.read(example("irish"), key="IE/ACT/2024/7", language="EN")
    assert act.iri == "http://www.irishstatutebook.ie/eli/2024/act/7"
    (act,) = read_text_acts("Fountains Act\nShort title\n1. This is the name of it.", jurisdiction="ie")
    assert act.jurisdiction == "IE"
    assert act.provisions[-1].label == "1"
    with pytest.raises(InputError, match="contains 2 acts"):
        kg.read(example("issue-2024"), key="gr/law/2024/1")


@pytest.mark.parametrize("option", [{"language": "xx"}, {"jurisdiction": "XX"}, {"key": "law 5"}])
def test_rejects_invalid_option(example, option):
    with pytest.raises(UsageError):
        kg.read(example("irish"), **option)
