"""Distributions that are written in different ways are compared by their densities."""

from collections.abc import Sequence

from symbayes.check.compare import compare
from symbayes.check.problem import INTEGERS, Problem
from symbayes.check.reading import ELSEWHERE
from symbayes.check.verdict import Verdict, worst
from symbayes.errors import CannotDerive
from symbayes.families.catalogue import FAMILIES
from symbayes.families.reading import LAWS
from symbayes.notation.term import Call, Name, Op, Term, joined, names, number, op, substitute, walk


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
        case Call("pdf" | "pmf", (body, *ranges)) if len(ranges) == len(at):
            point = {str(part.children[0]): value for part, value in zip(ranges, at, strict=True)}
            inside = substitute(joined("and", ranges), point)
            return op("if", substitute(body, point), inside, number(0)), inside
    raise CannotDerive("check.no-density", law=law)


def compare_laws(
    problem: Problem, mine: Term, true: Term, conditions: Sequence[Term], subjects: Sequence[Term] = ()
) -> Verdict:
    """`mine` is a distribution, or a formula in the `subjects` that need only be right on the support."""
    is_finite = any(isinstance(term, Op) and term.head in ("table", "list", "tuple") for term in (mine, true))
    is_alike = isinstance(mine, Call) and isinstance(true, Call) and mine.name == true.name
    if (is_finite and is_law(mine)) or (is_alike and mine.name not in ("pdf", "pmf")):  # type: ignore[attr-defined]
        return compare(problem, mine, true, conditions)
    if isinstance(mine, Op) and mine.head in ("table", "list", "tuple"):
        return compare(problem, mine, true, conditions)
    taken = {*problem.vocabulary.names, *problem.free(true)}
    count = len(true.args) - 1 if isinstance(true, Call) and true.name in ("pdf", "pmf") else 1
    at = [Name(name) for name in "tuvwzrs" if name not in taken and (not is_law(mine) or name not in names(mine))][
        :count
    ]
    if not is_law(mine):
        variables = [name for subject in subjects for name in problem.free(subject)]
        own = [name for name in problem.free(mine) if name not in taken] or variables
        own = [name for name in problem.free(mine) if name not in problem.free(true)] if count == 1 else own
        own = sorted(own, key=lambda name: (name.lower() not in map(str.lower, variables), name))[:count]
        point: dict[str, Term] = dict(zip(own, at, strict=False))
        if isinstance(true, Op) and true.head == "table":
            rows = (
                op(":", row.children[0], substitute(mine, dict.fromkeys(own, row.children[0]))) for row in true.args
            )
            return compare(problem, op("table", *rows), true, conditions)
    formula, inside = density(true, at)
    stated = density(mine, at)[0] if is_law(mine) else substitute(mine, point)
    found = [compare(problem, stated, formula, [*conditions, inside])]
    if is_law(mine) or any(part is ELSEWHERE for part in walk(mine)) or (isinstance(mine, Op) and mine.head == "if"):
        is_counted = any(isinstance(part, Op) and part.head == ".." for part in walk(inside))
        found.append(
            compare(problem, stated, formula, [*conditions, *(op("in", t, INTEGERS) for t in at if is_counted)])
        )
    return worst(found)
