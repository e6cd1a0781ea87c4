"""Creates the IRIs of a graph's resources."""

from dataclasses import dataclass

from legislation.jurisdiction import get_jurisdiction, load_jurisdictions
from legislation.model import Act, Address
from ontology.identifiers import DEFAULT_BASE_IRI, compute_digest, encode_iri_segment


@dataclass(frozen=True)
class IriFactory:
    """Creates IRIs under `base_iri`. A canonical IRI is the one that a resource has under the default base."""

    base_iri: str = DEFAULT_BASE_IRI

    def rebase_iri(self, canonical_iri: str) -> str:
        """Return the graph's IRI for an act or provision. An IRI that nomokg did not mint is unchanged."""
        if self.base_iri != DEFAULT_BASE_IRI:
            for prefix in (DEFAULT_BASE_IRI, *(j.generated_base_iri for j in load_jurisdictions().values())):
                if prefix and canonical_iri.startswith(prefix):
                    return self.base_iri + canonical_iri.removeprefix(prefix)
        return canonical_iri

    def get_provision_iri(self, act: Act, address: Address) -> str:
        return self.rebase_iri(get_canonical_provision_iri(act, address))

    def mint_iri(self, kind: str, *identity: str) -> str:
        """Return the IRI of a reference, entity or match, derived from a digest of `identity`."""
        return f"{self.base_iri}{encode_iri_segment(kind)}/{compute_digest(*identity)}"


def get_canonical_provision_iri(act: Act, address: Address) -> str:
    return get_jurisdiction(act.jurisdiction).build_provision_iri(act.iri, address)
