import kg

PARDON = "Χαρίζεται η ποινή που επιβλήθηκε στον Γεώργιο Παραμυθόπουλο του Ιωάννη."
LABEL_QUERY = 'ASK { ?resource rdfs:label|skos:hiddenLabel ?label FILTER REGEX(?label, "παραμυθ", "i") }'


def test_private_person_requires_the_stored_option(tmp_path, example):
    source, graph = tmp_path / "act.txt", tmp_path / "graph"
    text = example("2023").read_text(encoding="utf-8")
    source.write_text(text.replace("για ένα έτος.", f"για ένα έτος. {PARDON}"), encoding="utf-8")
    for option, expected in ((None, False), (True, True), (None, True), (False, False)):
        assert kg.build(source, graph=graph, private_persons=option, jobs=1).ok
        assert kg.query(LABEL_QUERY, graph=graph).boolean == expected
    assert kg.query(f'ASK {{ ?part nk:has_text ?text FILTER CONTAINS(?text, "{PARDON}") }}', graph=graph).boolean
    assert [row["name"] for row in kg.query("signers", graph=graph).rows] == ["ΝΙΚΟΛΑΟΣ ΠΛΑΣΜΑΤΑΚΗΣ"]


def test_act_concerns_the_dateline_place_only_if_its_text_names_it(tmp_path, example):
    source, graph, targets = tmp_path / "act.txt", tmp_path / "graph", tmp_path / "places.csv"
    targets.write_text("iri,label,type\nurn:x:athens,Αθήνα,place\n", encoding="utf-8")
    text = example("2023").read_text(encoding="utf-8")
    for place, expected in (("στη Λαμία", False), ("στην Αθήνα", True)):
        source.write_text(text.replace("στα όρια του Δήμου Λευκοπέτρας", place), encoding="utf-8")
        assert kg.build(source, graph=graph, targets=targets, jobs=1).ok
        assert kg.query("mentions", {"entity": "urn:x:athens"}, graph=graph).rows
        assert kg.query("ASK { ?act eli:relevant_for/owl:sameAs <urn:x:athens> }", graph=graph).boolean == expected
