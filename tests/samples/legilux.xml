<?xml version="1.0" encoding="UTF-8"?>
<akomaNtoso xmlns="http://docs.oasis-open.org/legaldocml/ns/akn/3.0/CSD13" xmlns:scl="http://www.scl.lu"><act>
<meta><identification><FRBRWork><FRBRthis value=""/><FRBRdate date="2999-01-01"/></FRBRWork>
<scl:JOLUXWork><scl:jolux scl:name="dateDocument">2031-05-02</scl:jolux></scl:JOLUXWork></identification></meta>
<preface><longTitle><p>Loi du 2 mai 2031 sur les cerfs-volants.</p></longTitle></preface>
<body><article><scl:JOLUXWork><scl:jolux scl:name="title">Art. 1er.</scl:jolux></scl:JOLUXWork><num>Art. 1<sup>er</sup>.</num>
<paragraph><num>(1)</num><alinea><content><p>Le pilote doit <del>toujours </del>éviter :</p>
<ol scl:start="2" scl:symbol="1°"><li>les arbres ;</li><li>les câbles.</li></ol></content></alinea></paragraph></article>
<article><num>Art. 1bis.</num><alinea><content><p>Il est inséré un article :<embeddedStructure><article><num>Art. 9.</num>
<alinea><content><p>Le vent est libre.</p></content></alinea></article></embeddedStructure></p></content></alinea></article></body>
</act></akomaNtoso>
