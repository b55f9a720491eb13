"""Deciding a statement: the searches for a counterexample and for a proof take turns, in growing rounds."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count, islice
from random import Random
from typing import Any

from flint import ctx as arb_context

from colt_verify.bounds.numeric import ESTIMATED
from colt_verify.bounds.proving import Prover
from colt_verify.bounds.readable import comparison
from colt_verify.bounds.refuting import Values, failing_points, model_points, simple_points
from colt_verify.checker.bound import admits, goals, sentence, verdict_at
from colt_verify.checker.bound.expressions import Unsupported, all_atoms
from colt_verify.checker.bound.intervals import PRECISION
from colt_verify.checker.bound.obligations import obligations
from colt_verify.checker.bound.rules import Step
from colt_verify.checker.bound.sequents import Sequent
from colt_verify.checker.certificate import envelope
from colt_verify.deadline import Deadline, OutOfTime
from colt_verify.formulas.evaluate import MAX_TERMS
from colt_verify.formulas.printer import show
from colt_verify.formulas.statement import Statement
from colt_verify.formulas.syntax import number
from colt_verify.verdicts import Verdict

LONGEST_SUMS = (30, 300, 3000, 60_000, 60_000)  # by round
FEW_TERMS = 300  # of sums, at the first points tried
SOME_TERMS = 15_000  # beyond which a proof is quicker than adding up
LONGEST_REMARK = 400  # characters
UNDEFINED_ROUNDS = 3  # of looking for a counterexample, which would win, once a term is seen to be undefined


@dataclass(frozen=True)
class Finding:
    """A certificate that is yet to be replayed; or, without one, what was left open."""

    certificate: dict[str, Any] | None
    remark: str = ""


def search(statement: Statement, deadline: Deadline) -> Finding:
    state = _Search(statement, deadline, Prover(deadline))
    with arb_context.workprec(PRECISION), suppress(OutOfTime):
        state.run()
    return state.finding()


def search_against(statement: Statement, deadline: Deadline, rounds: int) -> Finding:
    """Look only for a point at which the claim is false or undefined."""
    state = _Search(statement, deadline, Prover(deadline))
    with arb_context.workprec(PRECISION), suppress(OutOfTime, Unsupported):
        if not state.try_points(simple_points(statement, 20), FEW_TERMS):
            sequents = [obligation.sequent for obligation in obligations(statement)]
            any(state.refutes(s, k, len(sequents)) for k in range(rounds) for s in sequents)
    return state.finding()


@dataclass
class _Search:
    statement: Statement
    deadline: Deadline
    prover: Prover
    points: dict[Verdict, Values] = field(default_factory=dict)  # the first point seen of each kind
    proofs: dict[Verdict, list[Step]] = field(default_factory=dict)
    goals: list[Sequent] = field(default_factory=list)
    satisfiable: bool = False
    remark: str = "no counterexample was found, and no proof"

    def run(self) -> None:
        if self.try_points(simple_points(self.statement, 60), FEW_TERMS):
            return
        try:
            needed = obligations(self.statement)
            contradiction = [] if self.satisfiable else goals(self.statement, Verdict.VACUOUS)
        except Unsupported as error:
            self.remark = f"no counterexample was found, and the prover cannot take the claim: {error}"
            self.try_points(simple_points(self.statement, 20_000))
            return
        self.find_example(contradiction, 0)
        self.goals = sequents = [obligation.sequent for obligation in needed]
        for round_ in count():
            self.deadline.check()
            unproved = [s for s in sequents if not self.prover.proved(s)]
            if any(self.refutes(s, round_, len(unproved)) for s in unproved):
                return
            turn = self.deadline.within(0.4 * 2**round_)
            if Verdict.UNDEFINED in self.points:
                truths = [obligation.sequent for obligation in needed if obligation.defines is None]
                if (
                    round_ + 1 >= UNDEFINED_ROUNDS
                    or self.prove(truths, self.deadline.within(0.2)) is not None
                ):
                    return
                continue
            if not self.satisfiable:
                if (proofs := self.prove(contradiction, turn)) is not None:
                    self.proofs[Verdict.VACUOUS] = proofs
                    return
                self.find_example(contradiction, round_ + 1)
                turn = self.deadline.within(0.4 * 2**round_)
            if (proofs := self.prove(sequents, turn)) is not None:
                self.proofs[Verdict.PROVED] = proofs
                if self.satisfiable or round_ > 2:
                    return
            elif round_ > 4 and any(map(self.prover.exhausted, sequents)):
                return

    def refutes(self, s: Sequent, round_: int, rivals: int) -> bool:
        return self.try_points(self.candidates(s, round_, rivals)) or self.try_long_sums(s, round_)

    def try_long_sums(self, s: Sequent, round_: int) -> bool:
        """Where estimated sums show a failure that is too far out to evaluate, prove that failure."""
        if not any(a.op == "sum" for a in all_atoms(s.goal.term)):
            return False
        with suppress(Unsupported):
            far = failing_points(s, Random(round_), 50 * (1 + round_), ESTIMATED, self.deadline)
            for point in map(self.completed, islice(far, 2)):
                if self.try_points([point], SOME_TERMS):
                    return True
                failure = goals(self.statement, Verdict.REFUTED, point)
                proofs = self.prove(failure, self.deadline.within(0.5 * 2**round_))
                if proofs is not None and admits(self.statement, point):
                    self.points[Verdict.REFUTED], self.proofs[Verdict.REFUTED] = point, proofs
                    return True
        return False

    def find_example(self, contradiction: list[Sequent], round_: int) -> None:
        """A point that meets the assumptions exactly. Without one, `proved` might hide `vacuous`."""
        self.satisfiable = self.satisfiable or any(
            admits(self.statement, self.completed(values))
            for s in contradiction
            for values in self.candidates(s, round_, len(contradiction))
        )

    def completed(self, values: Values) -> Values:
        return {name: values.get(name, number(0)) for name in self.statement.variables}

    def candidates(self, s: Sequent, round_: int, rivals: int) -> Iterator[Values]:
        tries = 70 * 3 ** min(round_, 4) // rivals + 10
        with suppress(Unsupported):
            yield from islice(
                failing_points(s, Random(round_), tries, LONGEST_SUMS[min(round_, 4)], self.deadline), 6
            )
        if round_ == 1:
            yield from model_points(s, self.deadline.within(0.3))

    def try_points(self, points: Iterable[Values], terms: int = MAX_TERMS) -> bool:
        """Has a counterexample been found?"""
        for values in points:
            self.deadline.check()
            point = self.completed(values)
            verdict, _ = verdict_at(self.statement, point, terms)
            self.points.setdefault(verdict, point)
            self.satisfiable |= verdict not in (Verdict.VACUOUS, Verdict.UNKNOWN)
            if verdict is Verdict.REFUTED:
                return True
        return False

    def prove(self, sequents: list[Sequent], until: Deadline) -> list[Step] | None:
        proofs = []
        for s in sequents:
            if (proof := self.prover.prove(s, until)) is None:
                return None
            proofs.append(proof)
        return proofs

    def finding(self) -> Finding:
        def certificate(verdict: Verdict, **evidence: Any) -> Finding:
            stated = sentence(self.statement, verdict)
            return Finding(
                envelope("bound", stated, **self.statement.as_json(), verdict=verdict.value, **evidence)
            )

        for verdict in (Verdict.REFUTED, Verdict.UNDEFINED):
            if verdict in self.points:
                point = {name: show(value) for name, value in self.points[verdict].items()}
                proofs = {"proofs": self.proofs[verdict]} if verdict in self.proofs else {}
                return certificate(verdict, point=point, **proofs)
        for verdict in (Verdict.VACUOUS, Verdict.PROVED):
            if verdict in self.proofs and (self.satisfiable or verdict is Verdict.VACUOUS):
                return certificate(verdict, proofs=self.proofs[verdict])
        if Verdict.PROVED in self.proofs:
            return Finding(None, "the claim follows from the assumptions, but they may contradict each other")
        left = [s for s in self.goals if not self.prover.proved(s)]
        if left and len(goal := show(comparison(left[0].goal))) < LONGEST_REMARK:
            done = len(self.goals) - len(left)
            settled = f"{done} of its {len(self.goals)} parts are proved; " if done else ""
            return Finding(None, f"{self.remark}; {settled}left open: {goal}")
        return Finding(None, self.remark)
