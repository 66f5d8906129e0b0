"""Distributions that are written in different ways are compared by their densities."""

from collections.abc import Sequence

from symbayes.algebra.equivalence.domain import INTEGERS
from symbayes.check.compare import compare
from symbayes.check.problem import Problem, is_op
from symbayes.check.verdict import Verdict
from symbayes.errors import CannotDerive
from symbayes.families.catalogue import FAMILIES
from symbayes.families.reading import LAWS
from symbayes.notation.term import Call, Name, Op, Term, call, joined, number, op, substitute, walk


def is_law(term: Term) -> bool:
    if isinstance(term, Op) and term.head == "if":
        return is_law(term.args[0]) or is_law(term.args[2])
    return isinstance(term, Call) and term.name in LAWS


def density(law: Term, at: Sequence[Term]) -> tuple[Term, Term]:
    """A distribution's density or mass at a point, and the condition that the point is in its support."""
    match law:
        case Op("if", (then, condition, other)):
            (first, inside), (second, beside) = density(then, at), density(other, at)
            return op("if", first, condition, second), op("if", inside, condition, beside)
        case Call(name) if name in FAMILIES:
            family = FAMILIES[name]
            arguments = dict(zip(family.parameters, family.arguments(law), strict=True))
            stand_ins = {parameter: Name(f"{parameter}__") for parameter in arguments}
            found = density(substitute(family.terms["density"], stand_ins), at)
            body, inside = (substitute(part, {f"{key}__": term for key, term in arguments.items()}) for part in found)
            return body, inside
        case Call("pdf" | "pmf" | "kernel", (body, *ranges)) if len(ranges) == len(at) and all(map(_is_range, ranges)):
            point = {str(part.children[0]): value for part, value in zip(ranges, at, strict=True)}
            inside = substitute(joined("and", ranges), point)
            return op("if", substitute(body, point), inside, number(0)), inside
    raise CannotDerive("check.no-density", law=law)


def _normalised(law: Term) -> Term:
    """A kernel stands for the density that it is proportional to."""
    match law:
        case Call("kernel", (body, *ranges)):
            return call("pdf", op("/", body, call("integral", body, *ranges)), *ranges)
    return law


def _is_range(term: Term) -> bool:
    return is_op(term, "in")


def compare_laws(
    problem: Problem, mine: Term, true: Term, conditions: Sequence[Term], about: Sequence[Term]
) -> Verdict:
    """`mine` is a distribution, or else a formula in what it is `about` that need only be right on the support."""
    is_alike = getattr(mine, "name", 0) == getattr(true, "name", 1) not in ("pdf", "pmf")
    if is_alike or is_op(mine, "table", "list", "tuple") or (is_op(true, "table") and is_law(mine)):
        return compare(problem, mine, true, conditions)
    count = len(true.args) - 1 if isinstance(true, Call) and true.name in ("pdf", "pmf") else 1
    taken, subjects = problem.free(true), [name.lower() for name in problem.free(*about)]
    own = [] if is_law(mine) else [name for name in problem.free(mine) if name not in taken]
    own = sorted(own, key=lambda name: (name.lower() not in subjects, name))[:count]
    if is_op(true, "table"):
        keys = [row.children[0] for row in true.children]
        table = op("table", *(op(":", key, substitute(mine, dict.fromkeys(own, key))) for key in keys))
        return compare(problem, table, true, conditions)
    at = [Name(name) for name in "tuvwzrs" if name not in (*problem.vocabulary.names, *taken)][:count]
    formula, inside = density(true, at)
    stated = density(_normalised(mine), at)[0] if is_law(mine) else substitute(mine, dict(zip(own, at, strict=False)))
    found = compare(problem, stated, formula, [*conditions, inside])
    if not found.is_right or not is_op(stated, "if"):
        return found
    counted = [op("in", t, INTEGERS) for t in at if any(is_op(part, "..") for part in walk(inside))]
    return compare(problem, stated, formula, [*conditions, *counted])
