"""RDF namespaces. The IRI of a term is its namespace followed by its local name, as in `NK + "begins"`."""

NK = "https://w3id.org/nomokg/ontology#"
ELI = "http://data.europa.eu/eli/ontology#"
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
XSD = "http://www.w3.org/2001/XMLSchema#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
FOAF = "http://xmlns.com/foaf/0.1/"
DBO = "http://dbpedia.org/ontology/"
GAG = "http://geo.linkedopendata.gr/gag/ontology/"

# The EU Publications Office's authority tables.
LANGUAGES = "http://publications.europa.eu/resource/authority/language/"
TERRITORIES = "http://publications.europa.eu/resource/authority/atu/"

PREFIXES = {
    "nk": NK,
    "eli": ELI,
    "rdf": RDF,
    "rdfs": RDFS,
    "owl": OWL,
    "xsd": XSD,
    "skos": SKOS,
    "dbo": DBO,
    "gag": GAG,
}
