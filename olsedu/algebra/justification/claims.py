"""The claims that one chain makes."""

from collections.abc import Iterator

from olsedu.algebra.justification.point import Claim
from olsedu.algebra.syntax.tree import Chain, Link, Relation


def split_chain(chain: Chain) -> list[Claim]:
    return [Claim(link, chain.setting) for link in chain.links]


def get_overall_claim(chain: Chain) -> Claim:
    """Return what chain says of its first side and its last; failing that, its last link."""
    *_, (link, overall) = iter_chain_claims(chain)
    return overall or link


def iter_chain_claims(chain: Chain) -> Iterator[tuple[Claim, Claim | None]]:
    """Yield each link, with what the chain so far says of its first side, if it says anything."""
    overall: Relation | None = Relation.EQUAL
    for claim in split_chain(chain):
        overall = _compose_relations(overall, claim.link.relation) if overall else None
        link = Link(chain.sides[0], overall, claim.link.right) if overall else None
        yield claim, Claim(link, chain.setting) if link else None


def _compose_relations(first: Relation, second: Relation) -> Relation | None:
    """Return the relation of a to c, given those of a to b and of b to c."""
    if Relation.EQUAL in (first, second):
        return second if first is Relation.EQUAL else first
    if Relation.NOT_EQUAL in (first, second) or first.is_ascending != second.is_ascending:
        return None
    return first if first.is_strict else second
