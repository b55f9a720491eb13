"""The symbols of the language in each spelling, and advice on those that it lacks."""

from colt_verify.formulas.syntax import UNARY

BRACKETS = {
    "(": ")",
    "[": "]",
    "{": "}",
    r"\{": r"\}",
    r"\lvert": r"\rvert",
    r"\lfloor": r"\rfloor",
    r"\lceil": r"\rceil",
}
FUNCTIONS = (*UNARY, "log10", "binomial", "min", "max", "if", "sum", "prod")

_SYNONYMS = {
    "<=": r"\le \leq \leqslant \leqq ≤ ⩽ ≦",
    ">=": r"\ge \geq \geqslant \geqq ≥ ⩾ ≧",
    "<": r"\lt",
    ">": r"\gt",
    "==": r"= := \coloneqq \triangleq ≔ ≜",
    "!=": r"\ne \neq \not= ≠",
    "+": "",
    "-": "− –",
    "*": r"\cdot \times \ast · ⋅ × ∗ ∙",
    "/": r"\div ÷ ∕ ⁄",
    "^": "**",
    "and": r"\land \wedge ∧ &&",
    "or": r"\lor \vee ∨",
    "not": r"\neg \lnot ¬",
    "implies": r"\implies \Rightarrow \Longrightarrow ⇒ ⟹ ==>",
    "true": r"\top ⊤",
    "false": r"\bot ⊥",
    "in": r"\in ∈",
    "ln": r"log \ln \log",
    "log2": r"lg \lg",
    **{name: "\\" + name for name in ("exp", "cosh", "sinh", "tanh", "min", "max", "abs", "floor", "ceil")},
    r"\frac": r"\dfrac \tfrac \cfrac \nicefrac",
    r"\binom": r"\dbinom \tbinom",
    r"\sum": "∑",
    r"\prod": "∏",
    r"\infty": "∞ inf infty infinity oo",
    ",": ";",
    "|": r"\vert \mid ∣",
    r"\{": r"\lbrace",
    r"\}": r"\rbrace",
    r"\lfloor": "⌊",
    r"\rfloor": "⌋",
    r"\lceil": "⌈",
    r"\rceil": "⌉",
}
SYMBOLS = {
    **{s: s for s in (*FUNCTIONS, *BRACKETS, *BRACKETS.values(), *"√!_", r"\sqrt", r"\over", r"\choose")},
    **{spelling: symbol for symbol, others in _SYNONYMS.items() for spelling in (symbol, *others.split())},
}
BOOLEAN_SYMBOLS = {"&": "and", "|": "or", "||": "or", "~": "not", "!": "not"} | dict.fromkeys(
    ("->", "=>", "→", r"\to", r"\rightarrow"), "implies"
)
CONDITIONS = "leave it out, and give each condition with --assume"
ADVICE = {
    spelling: advice
    for spellings, advice in {
        r"\| ‖ \lVert": "give the norm or the divergence a name, such as W, or write it out",
        r"\langle ⟨ \mathbf \boldsymbol \bm \vec": "there are no vectors; name the number, or write it out",
        r"\Pr \P \E \mathbb \mathbbm \mathds": "name the number; write an indicator as if(condition, 1, 0)",
        r"\approx \sim \simeq \lesssim \gtrsim \ll \gg \asymp ≈ ≲ ≳ ≪ ≫": "state it with <= and a constant",
        r"\dots \ldots \cdots …": "write a sum or a product with its limits, or a range as 1 <= i <= n",
        r"\forall ∀ : \colon \text \mbox \textrm \textit": CONDITIONS,
        r"\exists ∃": "a claim is about all values; `colt least` finds a constant",
        r"\sup \inf \lim \limsup \liminf": "state the bound for every value of the variable",
        r"\int ∫": "there are no integrals; write its value",
        r"\iff \Leftrightarrow \Longleftrightarrow ⇔ ⟺": "check each direction, with implies",
        r"\not \nleq \ngeq \nless \ngtr \equiv ≡": "use one of < <= > >= == !=",
        r"\pm \mp ±": "state the two cases apart",
        r"% \bmod \mod \pmod": "write a remainder as a - b*floor(a/b), and 5% as 0.05; leave out comments",
        r"\%": "write 5% as 0.05",
        r"\# #": r"write a size as |\mathcal{H}|",
        r"\begin \atop": r"write cases as if(condition, a, b), and a binomial as \binom{n}{k}",
        r"\\": "a command begins with one backslash; in align, the next line begins with &",
        r"\sin \cos \tan \arctan \arcsin \arccos": "there are no trigonometric functions",
        ".": r"write a product with * or \cdot, and a function with no prefix",
        "=> =< <> =/=": "write >=, <=, != or implies",
        "//": "write floor(a/b)",
    }.items()
    for spelling in spellings.split()
}
UNKNOWN = "write out what it stands for, in the notation of docs/formulas.md"
