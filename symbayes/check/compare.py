"""Whether two formulas are the same answer: numbers, lists, tables, distributions, regions or actions."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import astuple
from decimal import Decimal
from itertools import chain as chained

from sympy import Expr, Integer, Rational

from symbayes.algebra.equivalence import Point, same_number
from symbayes.algebra.evaluate import as_key
from symbayes.algebra.forms.write import write
from symbayes.algebra.numbers.balls import constant_sign
from symbayes.algebra.polynomials import is_zero
from symbayes.algebra.values import Between, Interval, Value
from symbayes.check.problem import Problem, is_op
from symbayes.check.verdict import ORDER, Verdict
from symbayes.errors import BadInput, CannotDerive, Error
from symbayes.families.catalogue import FAMILIES
from symbayes.families.law import Finite, Law
from symbayes.notation.term import Call, Name, Number, Op, Term, chain, minus, walk
from symbayes.wording import Message

Margins = Mapping[Expr, Expr]  # each decimal that may be a rounding, and half a unit in its last place
_HOLDERS = {"list", "tuple", "set", "table", ":", "if", "[]", "()", "between", "Dirichlet", *FAMILIES}
MISFIT = Verdict("wrong", (Message("check.other-kind"),), fits=False)


class Misfit(Exception):
    """Two values are not even the same kind of thing."""


def margin(term: Term, fewest: int = 2) -> Rational | None:
    """Half a unit in the last place of a decimal or percentage with two or more significant digits."""
    if not isinstance(term, Number) or not term.text or term.text.isdigit():
        return None
    _, digits, place = Decimal(term.text.removesuffix("%")).as_tuple()
    power = int(place) - 2 * term.text.endswith("%")
    return Rational(10 ** max(power, 0), 2 * 10 ** max(-power, 0)) if len(digits) >= fewest else None


def rounds(shown: Rational, margin: Rational, true: Expr) -> bool:
    if true.is_Rational:
        return bool(abs(true.p * shown.q - shown.p * true.q) * margin.q <= margin.p * true.q * shown.q)
    return constant_sign(true - shown + margin) in (0, 1) and constant_sign(shown + margin - true) in (0, 1)


def margins(term: Term) -> dict[Expr, Expr]:
    """The decimals that stand as results, and not inside arithmetic."""
    match term:
        case Number(value) if half := margin(term):
            return {Rational(value.numerator, value.denominator): half}
        case Op("neg", (inner,)):
            return {-value: half for value, half in margins(inner).items()}
        case Op(name) | Call(name) if name in _HOLDERS:
            return {value: half for child in term.children for value, half in margins(child).items()}
    return {}


def compare(
    problem: Problem, mine: Term, true: Term, conditions: Sequence[Term] = (), ties: bool = False, strict: bool = False
) -> Verdict:
    """Decimals in `mine` may be roundings. With `ties`, a boundary's own side matters; with `strict`, so does a
    logarithm or a root that is not real where the true value is."""
    shown, free, terms = margins(mine), problem.free(mine, true), [mine, true]
    domain = problem.domain(free, conditions) if free else None
    verdicts, faults = list[str](), list[Term]()

    def refutation(point: Point) -> Verdict | None:
        right = None
        try:
            right = problem.value(true, point)
            verdict = _verdict(left := problem.value(mine, point), right, shown)
        except BadInput as error:
            faults.extend([_undefined(error)] * (right is not None))
            return None
        except Misfit:
            return MISFIT
        if verdict != "wrong":
            verdicts.append(verdict)
        elif ties or not domain or not domain.is_corner(terms, point):
            at = [chain(Name(name), "=", write(point[name])) for name in sorted(free)]
            told = Message("check.counterexample" if at else "check.values", at=at, mine=left, true=right)
            return Verdict("wrong", (), (told,))
        return None

    for at, point in enumerate(chained(domain.points, domain.near_corners(terms, ties)) if domain else [Point()]):
        if found := refutation(point):
            return found
        if free and not at and _is_identity(problem, mine, true):
            return Verdict("exact")
    for point in domain.far_out(terms) if domain and strict and mine != true else ():
        with suppress(CannotDerive):  # the numbers may be too large out there
            if found := refutation(point):
                return found
    unreal = [term for term in faults if strict and isinstance(term, Call) and term.name in ("log", "sqrt")]
    if len(unreal) > 2 or (faults and not verdicts):
        return Verdict("wrong", (Message("check.undefined", term=(unreal or faults)[0]),))
    if verdicts and (not domain or len(verdicts) >= min(3, len(domain.points))):
        return Verdict(max(verdicts, key=ORDER.index))
    if mine == true or _is_identity(problem, mine, true):
        return Verdict("exact")
    raise CannotDerive("check.no-points")


def _is_identity(problem: Problem, mine: Term, true: Term) -> bool:
    """Plain algebra is proved, which is also quicker than sampling."""
    for part in walk(difference := minus(mine, true)):
        is_power = is_op(part, "^") and str(part.children[1]).isdigit()
        if not (isinstance(part, Name | Number) or is_op(part, "+", "*", "/", "neg") or is_power):
            return False
    with suppress(Error):
        return is_zero(problem.scope.number(difference))
    return False


def _undefined(error: BadInput) -> Term:
    """The term that has no value at a point. Any other fault is no matter of points."""
    if error.message.key not in ("values.undefined", "values.no-such-index", "values.empty-list"):
        raise error
    return error.message.values["term"]  # type: ignore[return-value]


def _verdict(mine: Value, true: Value, shown: Margins) -> str:
    """The verdict on one value, as the worst on its parts."""
    if not isinstance(mine, Expr) or not isinstance(true, Expr):
        return max((_verdict(*pair, shown) for pair in _parts(mine, true)), key=ORDER.index, default="exact")
    if mine.free_symbols or true.free_symbols:
        raise CannotDerive("check.no-points")
    if same_number(mine, true):
        return "exact"
    return "rounded" if mine in shown and rounds(mine, shown[mine], true) else "wrong"


def _parts(mine: Value, true: Value) -> list[tuple[Value, Value]]:
    """The pairs of smaller values that must agree."""
    match mine, true:
        case (bool(), bool()) | (str(), str() | Expr()) | (Expr(), str()):
            return [] if mine == true else [(Integer(0), Integer(1))]
        case Expr(), bool():
            return [(mine, as_key(true))]
        case Law(), Law() if mine.family and mine.family is true.family:
            return list(zip(mine.parameters, true.parameters, strict=True))
        case Law(), Law() if type(mine) is type(true) and mine.size is not None and not isinstance(mine, Finite):
            return [(list(astuple(mine)), list(astuple(true)))]  # type: ignore[call-overload]
        case (Law(), Law() | dict() | list()) | (dict() | list() | tuple(), Law()):
            return [(_table(mine), _table(true))]
        case dict(), dict():
            none = False if any(isinstance(value, bool) for value in true.values()) else Integer(0)
            return [(mine.get(key, none), true.get(key, none)) for key in {**true, **mine}]
        case str() | Expr(), dict() if all(isinstance(holds, bool) for holds in true.values()):
            return [(true.get(mine, False), True)]
        case list() | tuple(), dict():
            return [(list(mine), list(true.values()))]
        case list() | tuple(), list() | tuple() if len(mine) == len(true):
            return list(zip(mine, true, strict=True))
        case Between() | Interval(), Between():
            return [(mine.low, true.low), (mine.high, true.high)]
        case list() | tuple(), Between():
            return [(list(mine), [true.low, true.high])]
        case _, [only]:
            return [(mine, only)]
    raise Misfit


def _table(value: Value) -> Value:
    if not isinstance(value, Law):
        return value
    if value.values() is None:
        raise Misfit
    return {at: sum((piece.weight for piece in value.pieces(at)), Integer(0)) for at in value.values() or ()}
