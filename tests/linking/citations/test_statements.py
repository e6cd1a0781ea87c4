from dataclasses import replace

import pytest

from legislation.model import Provision
from legislation.reader.acts import read_acts
from linking.citations.declarations import extract_declarations

FIRST, SECOND = "32011L0083", "32019L0771"


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("bg", "Този закон въвежда изискванията на Директива 2011/83/ЕС.", [FIRST]),
        ("cs", "Tento zákon zapracovává příslušný předpis Evropské unie^1).\n\n^1) Směrnice Rady 2011/83/EU, kterou se mění směrnice 93/13/EHS.\n\n^2) Směrnice 2019/771/EU.", [FIRST]),
        ("da", "Loven indeholder bestemmelser, der gennemfører dele af Rådets direktiv 2011/83/EU.", [FIRST]),
        ("de", "Dieses Gesetz dient der Umsetzung der Richtlinie 2011/83/EU vom 25. Oktober 2011 zur Änderung der Richtlinie 93/13/EWG und der Richtlinie 1999/44/EG (ABl. L 304, S. 64) und der Richtlinie (EU) 2019/771.", [FIRST, SECOND]),
        ("de", "Dieses Gesetz dient der Umsetzung der Richtlinie 2011/83/EU. Unberührt bleiben das Baurecht und die Richtlinie (EU) 2019/771.", [FIRST]),
        ("de", "Dieses Gesetz dient der Umsetzung der Richtlinie 2011/83/EU, die durch die Richtlinie (EU) 2019/2161 geändert worden ist, und der Richtlinie (EU) 2019/771.", [FIRST, SECOND]),
        ("de", "Dieses Gesetz dient nicht der Umsetzung der Richtlinie 2011/83/EU.", []),
        ("de", "Die Behörde erlässt Vorschriften zur Umsetzung der Richtlinie 2011/83/EU.", []),
        ("de", "Folgender Satz wird angefügt: \"Dieses Gesetz dient der Umsetzung der Richtlinie 2011/83/EU.\"", []),
        ("es", "Mediante esta ley se incorpora al Derecho español la Directiva 2011/83/UE.", [FIRST]),
        ("es", "Esta ley no incorpora la Directiva 2011/83/UE.", []),
        ("et", "Käesoleva seadusega võetakse üle nõukogu direktiiv 2011/83/EL.", [FIRST]),
        ("fi", "Tällä lailla pannaan täytäntöön direktiivin 93/13/ETY muuttamisesta annettu neuvoston direktiivi 2011/83/EU.", [FIRST]),
        ("fi", "Mainitulla lailla pannaan täytäntöön direktiivi 2011/83/EU.", []),
        ("ga", "Déantar na Rialacháin seo chun éifeacht a thabhairt do Threoir 2011/83/AE.", [FIRST]),
        ("hr", "Ovim se Zakonom u hrvatsko zakonodavstvo preuzima Direktiva 2011/83/EU.", [FIRST]),
        ("hu", "Ez a törvény a 93/13/EGK irányelv módosításáról szóló 2011/83/EU irányelvnek való megfelelést szolgálja.", [FIRST]),
        ("lt", "ĮGYVENDINAMI EUROPOS SĄJUNGOS TEISĖS AKTAI\n\n2011 m. spalio 25 d. Tarybos direktyva 2011/83/ES, kuria keičiama Europos Parlamento ir Tarybos direktyva 1999/44/EB.\n\nDirektyva (ES) 2019/771.", [FIRST, SECOND]),
        ("lv", "Likumā iekļautas tiesību normas, kas izriet no Padomes 2011. gada 25. oktobra direktīvas 2011/83/ES.", [FIRST]),
        ("mt", "Dawn ir-regolamenti jittrasponu d-Direttiva 2011/83/UE.", [FIRST]),
        ("nl", "Dit decreet voorziet in de gedeeltelijke omzetting van richtlijn 2011/83/EU.", [FIRST]),
        ("pl", "Niniejsza ustawa w zakresie swojej regulacji wdraża:\n\n1) dyrektywę 2011/83/UE zmieniającą dyrektywę 93/13/EWG;\n\n2) dyrektywę (UE) 2019/771.", [FIRST, SECOND]),
        ("pt", "A presente lei transpõe para a ordem jurídica interna a Diretiva 2011/83/UE.", [FIRST]),
        ("ro", "Prezenta lege transpune prevederile Directivei 2011/83/UE.", [FIRST]),
        ("sk", "Týmto zákonom sa preberá smernica Rady 2011/83/EÚ.", [FIRST]),
        ("sl", "S tem zakonom se v pravni red Republike Slovenije prenaša Direktiva 2011/83/EU.", [FIRST]),
        ("sv", "Genom lagen genomförs rådets direktiv 2011/83/EU.", [FIRST]),
    ],
)  # fmt: skip
def test_transposed_directives(code, text, expected):
    (template,) = read_acts(b"Number 90 of 2020\nThings Act 2020\n1. It applies.", "act.txt")
    act = replace(template, language=code, provisions=(Provision((("note", "1"),), text=text),))
    assert list(extract_declarations(act).transposed) == expected
