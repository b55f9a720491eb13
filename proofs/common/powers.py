"""The laws of exponents, as lemmas of a derivation."""

from typing import Any

from colt_verify.suite.derivation import Proof


def power_laws(proof: Proof, base: Any, *pairs: tuple[Any, Any]) -> None:
    for s, t in pairs:
        proof.lemma("b^s > 0 and b^t > 0 and b^(s+t) == b^s*b^t", "b > 0", b=base, s=s, t=t)
    for t in (0, 1):
        proof.lemma(f"b^t == {'b' if t else 1}", "b > 0", f"t == {t}", b=base, t=t)
