"""Names of variables. Each has one spelling in ASCII: `\\hat{\\varepsilon}_1` is `epsilon_1_hat`."""

from collections.abc import Iterable

_SMALL = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi"
    " chi psi omega ell"
)
_CAPITAL = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"

LETTERS = dict(zip(f"{_SMALL} {_CAPITAL}".split(), "αβγδεζηθικλμνξπρστυφχψωℓΓΔΘΛΞΠΣΥΦΨΩ", strict=True))
SPELLINGS = {
    **{name: name for name in (*LETTERS, "eps")},
    **{letter: name for name, letter in LETTERS.items()},
    **{f"var{name}": name for name in ("epsilon", "theta", "kappa", "rho", "sigma", "phi")},
    "ς": "sigma",
    "∆": "Delta",
}
MARKS = ("hat", "bar", "tilde", "star", "prime")


def canonical(parts: Iterable[str]) -> str:
    """The name with this stem, these subscripts and these marks. The marks come last."""
    stem, *rest = (SPELLINGS.get(piece, piece) for part in parts for piece in part.split("_"))
    return "_".join([stem, *sorted(rest, key=lambda piece: MARKS.index(piece) if piece in MARKS else -1)])


def pieces(name: str) -> tuple[str, list[str], list[str]]:
    """The stem, the subscripts and the marks of a canonical name."""
    stem, *rest = name.split("_")
    return stem, [piece for piece in rest if piece not in MARKS], [piece for piece in rest if piece in MARKS]


def is_word(name: str) -> bool:
    """Is the stem several Latin letters, which could also be a product or an unknown function?"""
    stem = pieces(name)[0].rstrip("0123456789")
    return len(stem) > 1 and stem not in SPELLINGS
