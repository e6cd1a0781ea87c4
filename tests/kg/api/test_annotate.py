import gzip
import unicodedata

import pytest

import kg
from ner.model_file import append_checksum
from ner.tagger import GREEK_MODEL_PATH


def find_mentions(line, **options):
    (response,) = kg.annotate_lines([line], **options)
    return [(response["text"][mention["start"] : mention["end"]], mention["links"]) for mention in response["mentions"]]


def test_annotates_documented_example_line():
    line = {"id": 7, "text": "άρθρο 5 ν. 3601/2007", "language": "el", "date": "2014-05-05"}
    link = {
        "iri": "http://legislation.di.uoa.gr/eli/law/2007/3601/article/5",
        "method": "citation",
        "score": 1.0,
        "key": "gr/law/2007/3601",
        "article": "5",
    }
    mention = {"start": 8, "end": 20, "type": "legislation", "links": [link]}
    assert list(kg.annotate_lines([line])) == [line | {"mentions": [mention]}]


def test_jurisdiction_option_is_default_for_lines(tmp_path):
    path = tmp_path / "lines.JSONL.gz"
    lines = '{"text": "N. 2683/99"}\n{"text": "N. 2683/99", "jurisdiction": "IE"}\n'
    path.write_bytes(gzip.compress(lines.encode()))
    greek, irish = kg.annotate(path, jurisdiction="gr")
    assert greek["mentions"][0]["links"][0]["key"] == "gr/law/1999/2683"
    assert irish["mentions"] == []


def test_links_cited_article_to_article_iri():
    ((_, [link]),) = find_mentions({"text": "το άρθρο 4α της Οδηγίας 2013/36/ΕΕ"})
    assert link["iri"] == "http://data.europa.eu/eli/dir/2013/36/art_4a/oj"
    assert link["article"] == "4Α"


@pytest.mark.parametrize("words", ["Οδη?γίας 2013/36/ΕΕ", unicodedata.normalize("NFD", "Οδηγίας 2013/36/ΕΕ")])
def test_offsets_refer_to_source_text(words):
    ((mention_text, [link]),) = find_mentions({"text": f"😀 κατά το άρ?θρο 2 της {words}."})
    assert mention_text == words
    assert link["key"] == "32013L0036"
    assert link["article"] == "2"


def test_input_mentions_are_only_linked(example_targets):
    input_mentions = [{"start": 4, "end": 21, "type": "gpe", "by": "me"}, {"start": 0, "end": 3, "type": "person"}]
    line = {"text": "του Δήμου Λευκοπέτρας, ν. 1/2000", "mentions": input_mentions}
    (response,) = kg.annotate_lines([line], targets=example_targets)
    link = {"iri": "http://example.org/place/lefkopetra", "method": "levenshtein", "score": 1.0}
    assert response["mentions"] == [input_mentions[0] | {"links": [link]}, input_mentions[1] | {"links": []}]
    assert find_mentions({"text": "ν. 1/2000", "mentions": []}) == []


def test_infers_language_from_jurisdiction():
    ((_, [link]),) = find_mentions({"text": "N. 2683/99", "jurisdiction": "GR"})
    assert link["key"] == "gr/law/1999/2683"


def test_non_greek_text_uses_citations_and_dictionary_only():
    text = "Mary Murphy of Ireland and the European Commission rely on Directive 95/46/EC."
    mentions = find_mentions({"text": text})
    assert [words for words, _ in mentions] == ["Ireland", "European Commission", "Directive 95/46/EC"]


def test_links_each_place_in_list(tmp_path):
    names = ["ΛΕΥΚΟΠΕΤΡΑΣ", "ΑΝΩ ΚΑΜΠΟΥ", "ΑΜΠΕΛΙΑΣ"]
    (tmp_path / "places.ttl").write_text(
        "@prefix gag: <http://geo.linkedopendata.gr/gag/ontology/> .\n"
        + "".join(
            f'<http://example.org/{index}> a gag:Δήμος ; gag:έχει_επίσημο_όνομα "ΔΗΜΟΣ {name}" .\n'
            for index, name in enumerate(names)
        ),
        encoding="utf-8",
    )
    line = {"text": "Η έκταση ανήκει στα όρια των Δήμων Λευκοπέτρας, Άνω Κάμπου και Αμπελιάς."}
    mentions = find_mentions(line, targets=tmp_path / "places.ttl")
    assert [link["iri"][-1] for _, links in mentions for link in links] == ["0", "1", "2"]


@pytest.fixture
def create_model(tmp_path):
    """A function that writes the bundled network as a model for a language, with the type `BODY_OF_MINE`."""

    def write_model(language):
        network = GREEK_MODEL_PATH.read_bytes()[:-66].replace(b'"organization"', b'"BODY_OF_MINE"')
        path = tmp_path / f"{language}.onnx"
        path.write_bytes(append_checksum(network.replace(b'"language":"el"', b'"language":"%b"' % language.encode())))
        return path

    return write_model


@pytest.mark.parametrize("language", ["el", "it", "de"])
def test_user_model_tags_only_its_language_with_custom_types(create_model, language):
    text = "Με απόφαση του Υπουργείου Οικονομικών"
    lines = [{"text": text, "language": code} for code in (language, "fr")]
    same_language, other = kg.annotate_lines(lines, models=create_model(language))
    assert [(mention["start"], mention["type"]) for mention in same_language["mentions"]] == [(15, "BODY_OF_MINE")]
    assert other["mentions"] == []
    assert list(kg.annotate_lines([same_language], models=create_model(language))) == [same_language]


def test_rejects_two_models_for_one_language(create_model):
    with pytest.raises(kg.UsageError, match="both for the language el"):
        find_mentions({"text": "a"}, models=[GREEK_MODEL_PATH, create_model("el")])


def test_document_yields_one_line_per_passage(example, example_targets):
    last = list(kg.annotate(example("2023"), targets=example_targets))[-1]
    assert last["act"] == "gr/law/2023/9900"
    assert last["kind"] == "signature"
    assert last["mentions"][-1]["links"][0]["iri"] == "http://example.org/resource/Plasmatakis"


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("{oops", "not JSON"),
        ("[1]", 'with a "text"'),
        ('{"text": "a", "language": "xx"}', "unknown language"),
        ('{"text": "a", "date": "01/02/2024"}', "two ways"),
        ('{"text": "a", "mentions": [{"start": 0, "end": 9, "type": "gpe"}]}', "within the text"),
        ('{"text": "a", "mentions": [{"start": 0, "end": 1, "type": "town"}]}', "not one of person"),
    ],
)
def test_invalid_line_error_reports_location(tmp_path, row, message):
    path = tmp_path / "lines.jsonl"
    path.write_text(f'{{"text": "fine"}}\n\n{row}\n')
    with pytest.raises(kg.InputError, match=rf"lines\.jsonl, line 3: .*{message}"):
        kg.annotate(path)


def test_citation_link_includes_parts_and_relations():
    text = "Η παρ. 2 του άρθρου 5 του ν. 3601/2007, που τροποποιήθηκε με τον ν. 4021/2011, καταργείται."
    (_, [link]), (_, [other]) = find_mentions({"text": text})
    assert link["parts"] == [{"paragraph": "2", "point": "", "iri": f"{link['iri']}/paragraph/2"}]
    assert {"relation": "amends", "by": "gr/law/2011/4021"} in link["relations"]
    assert [list(relation) for relation in link["relations"] if "by" not in relation] == [["relation"]]
    assert not other.keys() & {"parts", "relations"}


@pytest.mark.parametrize("input_mentions", [None, [{"start": 18, "end": 28, "type": "legislation"}]])
@pytest.mark.parametrize(("jurisdiction", "links"), [("lu", 1), ("EU", 0)])
def test_line_jurisdiction_resolves_cited_code(jurisdiction, links, input_mentions):
    line = {"text": "Vu l'article 5 du Code civil", "language": "fr", "mentions": input_mentions}
    mentions = find_mentions(line | {"jurisdiction": jurisdiction})
    assert sum(len(links) for _, links in mentions) == links


def test_defined_short_name_resolves_in_later_articles(tmp_path):
    (tmp_path / "act.txt").write_text(
        "S.I. No. 9 of 2020\nSAMPLE REGULATIONS 2020\n\n"
        "1. In these Regulations, “Act of 1972” means the European Communities Act 1972 "
        "(No. 27 of 1972).\n\n2. Section 3 of the Act of 1972 applies.\n",
        encoding="utf-8",
    )
    (link,) = list(kg.annotate(tmp_path / "act.txt"))[-1]["mentions"][0]["links"]
    assert link["key"] == "ie/act/1972/27"
    assert link["article"] == "3"


def test_administrative_decision_is_linked_document():
    text = "Την υπ’ αριθμ. 1136/2002 απόφαση του Δημοτικού Συμβουλίου Νάουσας."
    (line,) = kg.annotate_lines([{"text": text}])
    first = line["mentions"][0]
    assert first["type"] == "document"
    assert first["links"][0]["key"] == "gr/decision/2002/1136"
    assert list(kg.annotate_lines([line])) == [line]
