<?xml version="1.0" encoding="UTF-8"?>
<akomaNtoso xmlns="http://docs.oasis-open.org/legaldocml/ns/akn/3.0"><act>
<meta><identification><FRBRWork><FRBRalias name="urn:nir" value="urn:nir:stato:decreto.legislativo:2031-06-08;9"/>
<FRBRalias name="eli" value="eli/id/2031/06/19/031G0001/CONSOLIDATED/20320102"/><FRBRdate date="2031-06-08"/><FRBRcountry value="it"/></FRBRWork>
<FRBRExpression><FRBRlanguage language="ita"/></FRBRExpression></identification><publication date="2031-06-19" number="140"/></meta>
<preface><p><docType>DECRETO LEGISLATIVO</docType><docDate>8 giugno 2031</docDate><docNumber>9</docNumber><docTitle>Norme sugli aquiloni.</docTitle></p></preface>
<body><article><num>Art. 21-sexies-decies.</num><heading>(Filo).</heading>
<paragraph><num>1.</num><content><p>Il filo e' corto.</p></content></paragraph>
<paragraph><content><p>((1-bis. Il filo e' rosso.))</p></content></paragraph>
<paragraph><content><p>-----------</p><p>AGGIORNAMENTO (3)</p><p>La modifica ha effetto dal 2032.</p></content></paragraph></article></body>
</act></akomaNtoso>
