"""The classes and properties of GAG, DBpedia, Wikidata, SKOS and other vocabularies that describe targets."""

from linking.greek_names.unit_words import UNIT_TYPES
from ontology.namespaces import DBO, FOAF, GAG, NK, RDF, RDFS, SKOS

_SCHEMA_NAMESPACES = ("http://schema.org/", "https://schema.org/")
_GEONAMES = "http://www.geonames.org/ontology#"
WIKIDATA_ENTITY = "http://www.wikidata.org/entity/"
_WIKIDATA_PROPERTY = "http://www.wikidata.org/prop/"
WIKIDATA_DIRECT = _WIKIDATA_PROPERTY + "direct/"
_WIKIBASE = "http://wikiba.se/ontology#"

TYPE = RDF + "type"
WIKIDATA_TYPE = WIKIDATA_DIRECT + "P31"
TYPE_PROPERTIES = (TYPE, WIKIDATA_TYPE)
# The code that the Hellenic Statistical Authority gives to an administrative unit or a settlement.
STATISTICAL_CODE = WIKIDATA_DIRECT + "P1116"
LABEL = RDFS + "label"
OFFICIAL_NAME = GAG + "έχει_επίσημο_όνομα"
GAG_PARENT = GAG + "ανήκει_σε"
BIRTHPLACE = DBO + "birthPlace"
WIKIDATA_BIRTHPLACE = WIKIDATA_DIRECT + "P19"
BELONGS_TO = NK + "belongs_to"
# The domain of these properties is skos:Concept.
CONCEPT_PROPERTIES = tuple(SKOS + name for name in ("inScheme", "topConceptOf", "broader", "narrower", "related"))

TERM_PERIOD = DBO + "termPeriod"
WIKIDATA_POSITION = _WIKIDATA_PROPERTY + "P39"
OFFICE_PROPERTIES = (DBO + "office", _WIKIDATA_PROPERTY + "statement/P39")
TERM_START_PROPERTIES = (DBO + "activeYearsStartDate", DBO + "start", _WIKIDATA_PROPERTY + "qualifier/P580")
TERM_END_PROPERTIES = (DBO + "activeYearsEndDate", DBO + "end", _WIKIDATA_PROPERTY + "qualifier/P582")
DEATH_DATE_PROPERTIES = (DBO + "deathDate", WIKIDATA_DIRECT + "P570")
RANK = _WIKIBASE + "rank"
DEPRECATED_RANK = _WIKIBASE + "DeprecatedRank"

LABEL_PROPERTIES = (
    LABEL,
    SKOS + "prefLabel",
    OFFICIAL_NAME,
    SKOS + "altLabel",
    _GEONAMES + "name",
    *(schema + "name" for schema in _SCHEMA_NAMESPACES),
)
# Used only for a resource that has none of `LABEL_PROPERTIES`.
FALLBACK_LABEL_PROPERTIES = (FOAF + "name", "http://purl.org/dc/terms/title")
PARENT_PROPERTIES = (
    GAG_PARENT,
    BELONGS_TO,
    SKOS + "broader",
    DBO + "isPartOf",
    "http://purl.org/dc/terms/isPartOf",
    _GEONAMES + "parentFeature",
    WIKIDATA_DIRECT + "P131",
    *(schema + "containedInPlace" for schema in _SCHEMA_NAMESPACES),
)
TARGET_PROPERTIES = frozenset(
    (
        *TYPE_PROPERTIES,
        *LABEL_PROPERTIES,
        *FALLBACK_LABEL_PROPERTIES,
        *PARENT_PROPERTIES,
        *OFFICE_PROPERTIES,
        *TERM_START_PROPERTIES,
        BIRTHPLACE,
        TERM_PERIOD,
    )
)

PLACE_TYPES = (*UNIT_TYPES, "country", "place")
# A target of this kind can match a mention of any type.
UNTYPED = "anything"
# A target of this kind is a topic of an act, and never the referent of a mention.
SUBJECT = "subject"


def _expand_dbo_names(names: str) -> list[str]:
    return [DBO + name for name in names.split()]


# If a target has several classes, the first kind listed here applies. A table row gets the first class of its kind.
CLASSES_BY_KIND = {
    "region": [GAG + "Περιφέρεια", WIKIDATA_ENTITY + "Q207299"],
    "regional unit": [GAG + "Περιφερειακή_Ενότητα", WIKIDATA_ENTITY + "Q1234255"],
    "municipality": [GAG + "Δήμος", DBO + "Municipality", WIKIDATA_ENTITY + "Q1349648"],
    "municipal unit": [GAG + "Δημοτική_Ενότητα", WIKIDATA_ENTITY + "Q1985797"],
    "community": [GAG + "Τοπική_Κοινότητα", GAG + "Δημοτική_Κοινότητα"],
    "person": [
        FOAF + "Person",
        *_expand_dbo_names("Person Politician OfficeHolder MemberOfParliament President PrimeMinister Mayor"),
        WIKIDATA_ENTITY + "Q5",
        *(schema + "Person" for schema in _SCHEMA_NAMESPACES),
    ],
    "country": [
        DBO + "Country",
        GAG + "Χώρα",
        WIKIDATA_ENTITY + "Q6256",
        *(schema + "Country" for schema in _SCHEMA_NAMESPACES),
    ],
    "landmark": _expand_dbo_names("ArchitecturalStructure NaturalPlace Road Building Infrastructure"),
    "place": [
        *_expand_dbo_names("Place PopulatedPlace Settlement City Town Village Island Region"),
        DBO + "AdministrativeRegion",
        _GEONAMES + "Feature",
        *(schema + name for schema in _SCHEMA_NAMESPACES for name in ("Place", "City", "AdministrativeArea")),
    ],
    "organization": [
        FOAF + "Organization",
        *_expand_dbo_names("Organisation GovernmentAgency Company PoliticalParty University"),
        "http://www.w3.org/ns/org#Organization",
        "http://www.w3.org/ns/org#FormalOrganization",
        *(schema + "Organization" for schema in _SCHEMA_NAMESPACES),
    ],
    SUBJECT: [SKOS + "Concept"],
    UNTYPED: [RDFS + "Resource"],
}
# Instances of these classes describe a data set and are not targets, although they have labels.
METADATA_CLASS_PREFIXES = (
    "http://www.w3.org/2002/07/owl#",
    RDF + "Property",
    RDFS + "Class",
    SKOS + "ConceptScheme",
    "http://rdfs.org/ns/void#",
)
INDIVIDUAL_CLASSES = tuple(f"{METADATA_CLASS_PREFIXES[0]}{name}" for name in ("Thing", "NamedIndividual"))
