"""The built-in families of `colt generate`."""

from colt_verify.generation.family import Family

from . import coloring, cube_root, dfa, dnf, parity, set_systems

FAMILIES = {
    "dnf": Family(
        "k-term DNF from graph coloring: a planted 5-regular graph, or an odd grid on the Klein bottle",
        coloring.build,
        smallest=5,
        largest=5000,
    ),
    "dnf-random": Family(
        "a random planted k-term DNF at its phase transition", dnf.build, smallest=8, largest=100_000
    ),
    "dfa": Family(
        "words labeled by a random DFA, in the style of Abbadingo, with a test set",
        dfa.random_target,
        smallest=1,
        largest=5000,
    ),
    "dfa-formula": Family(
        "words (x$)^s labeled by a random formula with s leaves, with a test set",
        dfa.formula_target,
        smallest=1,
        largest=200,
        answers=("yes",),
    ),
    "conjunction": Family(
        "the conjunction with the fewest errors, from set cover",
        set_systems.conjunction,
        smallest=8,
        largest=280,
    ),
    "network": Family(
        "training a 3-node network, from set splitting", set_systems.network, smallest=12, largest=5000
    ),
    "parity": Family("a parity under label noise", parity.build, smallest=1, largest=5000),
    "cube-root": Family(
        "one bit of the cube roots modulo an RSA modulus, with a test set",
        cube_root.build,
        smallest=8,
        largest=4096,
    ),
}
