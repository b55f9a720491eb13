"""Deciding an encoded query. Three methods take turns, since each succeeds where the others wander."""

import z3

from colt_verify.deadline import Deadline
from colt_verify.reducibility.symbolic.values import below_symbol
from colt_verify.solvers import smt
from colt_verify.solvers.smt import Answer, Expr

FIRST_TURN = 0.5  # seconds; each round's turns are twice as long
ROUNDS = 6


def solve_in_turns(query: Expr, deadline: Deadline) -> Answer:
    instances = None
    for turn in range(ROUNDS):
        seconds = FIRST_TURN * 2**turn
        if (answer := _solve(_defined(query), deadline.within(seconds), turn)).unsat:
            return answer
        if (
            answer := _solve(_expanded(query), deadline.within(seconds / 2), turn)
        ).unsat or answer.model is not None:
            return answer
        if deadline.passed:
            break
        from colt_verify.reducibility.symbolic.instantiation import Instantiation

        instances = instances or Instantiation(_expanded(query))
        if instances.refutes(deadline.within(4 * seconds)):
            return Answer(unsat=True)
    return Answer(unsat=False)


def solve_expanded(query: Expr, deadline: Deadline) -> Answer:
    return _solve(_expanded(query), deadline, 0)


def _solve(formula: Expr, deadline: Deadline, seed: int) -> Answer:
    solver = z3.SimpleSolver()
    solver.set(random_seed=seed)
    solver.add(formula)
    return smt._checked(solver, deadline)


def _defined(formula: Expr) -> Expr:
    """`below` keeps its name, and triggers instances: good for proofs."""
    (n, j), below = z3.Ints("n j"), below_symbol()
    return z3.And(z3.ForAll([n, j], below(n, j) == z3.And(j >= 0, j < n), patterns=[below(n, j)]), formula)


def _expanded(formula: Expr) -> Expr:
    """`below` is spelled out: good for models."""
    n, j = z3.Var(0, z3.IntSort()), z3.Var(1, z3.IntSort())
    return z3.substitute_funs(formula, (below_symbol(), z3.And(j >= 0, j < n)))
