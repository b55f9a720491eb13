"""A certificate as numbered steps that a person can follow."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress

from flint import arb, fmpq
from flint import ctx as arb_context

from colt_verify.bounds.numeric import ESTIMATED, Point
from colt_verify.bounds.readable import comparison, formula
from colt_verify.checker.bound import goals_of, point_in, statement_in, vanishes
from colt_verify.checker.bound.context import context
from colt_verify.checker.bound.expressions import Unsupported, all_atoms, single
from colt_verify.checker.bound.intervals import PRECISION
from colt_verify.checker.bound.lemmas import LEMMAS, statement_of
from colt_verify.checker.bound.normal import translate
from colt_verify.checker.bound.polynomial import query
from colt_verify.checker.bound.ranges import range_of, solve
from colt_verify.checker.bound.rules import Step, infer
from colt_verify.checker.bound.sequents import FALSE, Sequent
from colt_verify.checker.certificate import Certificate
from colt_verify.deadline import NEVER
from colt_verify.formulas.evaluate import Undecided, Undefined, truth, value
from colt_verify.formulas.latex import latex
from colt_verify.formulas.parser import parse_term
from colt_verify.formulas.printer import show
from colt_verify.formulas.statement import Statement
from colt_verify.formulas.syntax import RELATIONS, Apply, Node, Variable, apply, substitute

Writer = Callable[[Node], str]
WRITERS: dict[str, Writer] = {"text": show, "latex": lambda node: f"${latex(node)}$"}


def _walk(sequents: Sequence[Sequent], proofs: Sequence[Step]) -> Iterator[tuple[Sequent, Step]]:
    """The steps of an accepted proof, depth first."""
    for s, step in zip(sequents, proofs, strict=True):
        yield s, step
        if "then" in step:
            yield from _walk(infer(s, step, NEVER)[0], step["then"])


def polynomial_queries(certificate: Certificate) -> list[str]:
    """The SMT-LIB queries on whose `unsat` an accepted proof rests, for a second solver to confirm."""
    with arb_context.workprec(PRECISION):
        steps = _walk(goals_of(certificate), certificate["proofs"]) if "proofs" in certificate else ()
        return [
            query(s, step["tangents"], step["integers"])[0]
            for s, step in steps
            if step["rule"] == "arithmetic"
        ]


def proof_lines(certificate: Certificate, write: Writer) -> list[str]:
    """Each line states a goal, and reduces it to later lines."""
    lines: list[str] = []

    def visit(parent: Sequent | None) -> int:
        s, step = next(steps)
        while step["rule"] == "forget" and len(step.get("then", [])) == 1:  # a reader does that unasked
            s, step = next(steps)
        lines.append("")
        number = len(lines)
        children = [visit(s) for _ in step.get("then", [])]
        new = [fact for fact in s.ctx.facts if parent is None or fact not in parent.ctx.facts]
        where = f", where {', '.join(write(comparison(fact)) for fact in new)}" if new else ""
        goal = "a contradiction" if s.goal == FALSE else write(comparison(s.goal))
        rest = f" This leaves {', '.join(f'({child})' for child in children)}." if children else ""
        if not children and step["rule"] not in ("intervals", "arithmetic"):
            rest = " The rest follows from the signs of the terms."
        lines[number - 1] = f"({number}) Show {goal}{where}. {_reason(s, step, write)}.{rest}"
        return number

    with arb_context.workprec(PRECISION):
        roots = goals_of(certificate)
        steps = _walk(roots, certificate["proofs"])
        starts = [visit(None) for _ in roots]
        if "point" in certificate:
            claim = substitute(statement_in(certificate).claim, point_in(certificate))
            return [*_estimated_sides(claim, write), "The opposite of the claim is proved there.", *lines]
    if not starts:
        return ["In normal form, this follows from the signs of the terms."]
    return [f"In normal form, this comes to {', '.join(f'({start})' for start in starts)}.", *lines]


def _reason(s: Sequent, step: Step, write: Writer) -> str:
    def term(key: str) -> str:
        return write(parse_term(step[key]))

    def fact() -> str:
        return write(apply(step["relation"], parse_term(step["term"]), parse_term("0")))

    def end(side: str) -> str:
        if step[side] is None:
            return "infinity" if side == "upper" else "minus infinity"
        return write(formula(getattr(range_of(s.ctx, step["variable"]), side)[step[side]].value))

    x = write(Variable(step.get("variable", "x")))
    match step["rule"]:
        case "split":
            return f"Take the cases {fact()} and its opposite"
        case "have":
            return "The assumptions contradict each other" if step["term"] == "-1" else f"First show {fact()}"
        case "contrapose":
            return f"Suppose not, and contradict {write(comparison(s.ctx.facts[step['which']]))}"
        case "sandwich":
            return "Show both inequalities"
        case "forget":
            return f"Only the order of the bounds on {x} matters"
        case "eliminate":
            solved = solve(s.ctx, s.ctx.facts[step["which"]], step["variable"])
            return f"Substitute {write(formula(solved.value)) if solved else ''} for {x}"
        case "change":
            return f"Let {x} be {term('term')}, in place of {write(Variable(step['old']))}"
        case "name":
            a = [a for a in all_atoms(*s.terms) if a.op in ("floor", "sum")][step["which"]]
            return f"Write {x} for {write(formula(single(a)))}"
        case "scale":
            return f"Divide by {term('times')}"
        case "combine":
            return f"Subtract {term('times')} times the fact {fact()}"
        case "logarithms":
            return "Take logarithms of both sides"
        case "exponentials":
            return "Take exponentials of both sides"
        case "squares":
            return "Square both sides"
        case "lemma":
            at = ", ".join(
                f"{write(Variable(name))} = {write(parse_term(text))}" for name, text in step["at"].items()
            )
            name = step["name"]
            return f"Use {write(statement_of(name).claim)} ({LEMMAS[name].theorem or name}) at {at}"
        case "monotone":
            direction = "increases" if step["side"] == "lower" else "decreases"
            verb = "tend to" if step["limit"] or step[step["side"]] is None else "be"
            trend = f"By its derivative, the gap between the sides {direction} with {x}"
            return f"{trend}, so let {x} {verb} {end(step['side'])}"
        case "concave":
            return f"The gap is concave in {x}, so let {x} be {end('lower')} and {end('upper')}"
        case "induction":
            direction = "upward" if step["side"] == "lower" else "downward"
            return f"Use induction on {x}, {direction} from {end(step['side'])}"
        case "cut":
            return f"Set the terms up to the index {term('term')} apart from the later ones"
        case "telescope":
            which = f"each term {term('summand')}" if step["summand"] else "each term"
            which += f" after the first {step['skip']}" if step["skip"] else ""
            if step["quadrature"]:
                return f"Compare {which} with the integral {term('term')}, by the {step['quadrature']} rule"
            return f"Compare {which} with the increment in {x} of {term('term')}, and telescope"
        case "termwise":
            return f"Compare term by term: {term('summand')} is nonnegative"
        case "intervals":
            return "Interval arithmetic confirms it"
    tangents = ", with the tangent lines of exp and ln" if step["tangents"] else ""
    return f"Z3 confirms it by polynomial arithmetic{tangents}"


def counterexample_lines(statement: Statement, point: Mapping[str, Node], write: Writer) -> Iterator[str]:
    """The values of the sides of each comparison that decides the claim at the point."""
    for link in _deciding(statement.claim, point):
        try:
            sides = [value(side, point, vanishes) for side in link.args]
        except Undecided:
            continue
        gap = arb(sides[0]) - arb(sides[1])
        digits = next(
            (
                k
                for k in (6, 12, 24)
                if gap.is_finite()
                and arb(sides[0]).str(k, radius=False) != arb(sides[1]).str(k, radius=False)
            ),
            6,
        )
        for name, side, x in zip(("left", "right"), link.args, sides, strict=True):
            yield f"{name} side: {write(side)} {_numeral(x, digits)}"


def _estimated_sides(claim: Node, write: Writer) -> Iterator[str]:
    if isinstance(claim, Apply) and claim.op in RELATIONS:
        with suppress(Unsupported):
            for name, side in zip(("left", "right"), claim.args, strict=True):
                if (x := Point({}, ESTIMATED)(translate(context(), side))).is_finite():
                    yield f"{name} side: {write(side)} ≈ {x.str(9, radius=False)}"


def _deciding(claim: Node, point: Mapping[str, Node]) -> Iterator[Apply]:
    if isinstance(claim, Apply) and claim.op in RELATIONS:
        yield claim
    elif isinstance(claim, Apply):
        for part in claim.args:
            try:
                holds = truth(part, point, vanishes)
            except (Undecided, Undefined):
                return
            if claim.op != "and" or not holds:
                yield from _deciding(part, point)
                if claim.op == "and":
                    return


def _numeral(x: object, digits: int) -> str:
    if isinstance(x, fmpq) and x.height_bits() <= 40:
        return f"= {x}" if x.q == 1 else f"= {x} ≈ {arb(x).str(digits, radius=False)}"
    with arb_context.workprec(128):
        return f"≈ {arb(x).str(digits, radius=False)}"
