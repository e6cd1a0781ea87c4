from pathlib import Path

from lxml import html

import kg

SAMPLES = Path(__file__).parents[3] / "samples" / "amendments"
KEY = "gr/law/2020/9910"


def test_pages_show_versions_history_and_repeals(tmp_path, start_server):
    kg.build(SAMPLES, graph=tmp_path / "graph", jobs=1)
    server = start_server(tmp_path / "graph")

    def get_text(path, xpath, status=200):
        response = server.get(path, headers={"accept": "text/html"})
        assert response.status_code == status, path
        return " ".join(" ".join(node.text_content() for node in html.fromstring(response.text).xpath(xpath)).split())

    assert "repealed from 2022-06-06 by Law 9930/2022" in get_text(f"/act/{KEY}", "//*[@id='article/2']")
    assert "μητρώο" in get_text(f"/act/{KEY}?date=2021-06-30", "//*[@id='article/1']")
    assert "<b>διαδίκτυο</b>" in get_text(f"/act/{KEY}?date=2021-07-01", "//*[@id='article/1']")
    assert "was not applied" in get_text(f"/act/{KEY}?date=2021-07-01", "//*[@id='article/3']")
    assert "computed and unofficial" in get_text(f"/act/{KEY}?date=latest", "//main")
    assert "'03/04/2021' can be read in two ways" in get_text(f"/act/{KEY}?date=03/04/2021", "//main", 400)

    assert "καταχωρίζονται" in get_text(f"/history/{KEY}?article=1", "//del")
    assert "<b>διαδίκτυο</b>" in get_text(f"/history/{KEY}?article=1", "//ins")
    assert "Not applied" in get_text(f"/history/{KEY}?article=3", "//main")

    assert "repeals" not in get_text("/network/gr/law/2022/9930", "//*[@class='caption']")
    assert "repeals" in get_text("/network/gr/law/2023/9940", "//*[@class='caption']")
