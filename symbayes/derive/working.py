"""A measure's own record as steps: the laws that were read, and the sums and integrals that were done."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import pairwise

from sympy import Add, Expr, Symbol

from symbayes.algebra.calculus.iterated import Integration, Move, Path, Shift, Solution
from symbayes.algebra.cases import Undecided, narrow, unsettled
from symbayes.algebra.forms.tidy import tidy
from symbayes.algebra.forms.write import write, write_region
from symbayes.algebra.polynomials import is_zero
from symbayes.algebra.relation import Piece, Region, Relation, inside, whole_value
from symbayes.algebra.signs.known import Known
from symbayes.algebra.values import Interval, Range, symbol
from symbayes.derivation import Step
from symbayes.derive.context import Context
from symbayes.errors import CannotDerive
from symbayes.families.catalogue import FAMILIES
from symbayes.families.family import Named
from symbayes.measure.distribution import letters
from symbayes.measure.factors import Factor
from symbayes.measure.joint import Measure
from symbayes.measure.samples import Sample
from symbayes.measure.segments import Segment, segments
from symbayes.model.graph import OTHERWISE
from symbayes.notation.statement import Distributed
from symbayes.notation.term import (
    Call,
    Chain,
    Name,
    Op,
    Term,
    call,
    chain,
    equation,
    joined,
    names,
    op,
    substitute,
    walk,
)
from symbayes.wording import Message

SHOWN = 6  # alike lines or steps; more are left out
IDENTITIES = {
    "beta": "working.beta",
    "gamma": "working.gamma",
    "gaussian": "working.gaussian",
    "divergent": "working.divergent",
    "unevaluated": "working.unevaluated",
    "geometric": "working.geometric",
    "exponential-series": "working.exponential-series",
    "binomial-theorem": "working.binomial-theorem",
}


def working(measure: Measure, subject: Term, value: Expr, context: Context) -> list[Step]:
    """The steps to `subject = value`, where the value is the measure's total."""
    page = Working(measure, context)
    return [*page.laws(), *page.integrals(subject, value)]


@dataclass
class Working:
    measure: Measure
    context: Context
    chosen: Mapping[Symbol, Symbol] = field(default_factory=dict)  # letters that earlier steps have used

    @cached_property
    def letters(self) -> dict[Symbol, Symbol]:
        """θ[1] needs no letter unless it is integrated over."""
        moved = {move.variable for path in self.measure.record for move in path.moves}
        own = {symbol(key) for key in self.measure.graph.elements if key.islower()} - moved
        found = letters(self.measure, sorted(moved, key=str))
        return {variable: letter for variable, letter in found.items() if variable not in own} | dict(self.chosen)

    def lettered(self, line: Chain) -> Chain:
        """A line about the variables, with their letters on its right."""
        values = {variable.name: write(letter) for variable, letter in self.letters.items()}
        return Chain((line.terms[0], *(substitute(term, values) for term in line.terms[1:])), line.links)

    def where(self, region: Region) -> Term:
        subject = self.letters.get(self.measure.variables[0]) if self.measure.variables else None
        bounds = [relation.at(self.letters) for relation in region if whole_value(relation) is None]
        return joined("and", write_region(tuple(bounds), subject))

    @property
    def has_work(self) -> bool:
        """Whether the measure is more than the product of its laws."""
        measure = self.measure
        return bool(measure.record or measure.eliminations or any(f.parents and not f.keys for f in measure.factors))

    def show(self, expr: Expr, known: Known | None = None) -> Term:
        """In the letters for the variables' values, and tidy if something is `known`."""
        return self.context.show((tidy(expr, known) if known else expr).xreplace(self.letters))

    def value(self, key: str, solved: Mapping[Symbol, Expr] | None = None) -> Term:
        value = self.measure.graph.value(key)
        return self.show(value.xreplace(solved or {})) if isinstance(value, Expr) else write(value)

    def point(self, key: str, solved: Mapping[Symbol, Expr] | None = None) -> Term:
        """`X = x`, or just `theta`."""
        term, value = self.measure.graph.terms[key], self.value(key, solved)
        if isinstance(term, Call) and term.name == "all" and key in self.measure.graph.observed:
            return term.args[0]
        return term if term == value else chain(term, "=", value)

    def points(self, subjects: Sequence[Term], variables: Sequence[Symbol] = ()) -> list[Term]:
        """These variables, or else the measure's own, at their values. A whole list stands for its components."""
        own = [variable.name for variable in variables or self.measure.variables]
        return [self.point(key) for key in own] if variables or len(own) == len(subjects) else list(subjects)

    def name(self, factor: Factor, solved: Mapping[Symbol, Expr] | None = None) -> Call:
        """P(X = x | θ), or p(θ)."""
        graph = self.measure.graph
        law = (graph.node(factor.keys[0]).rows or [])[0].result
        is_mass = not any(piece.order > 0 for piece in law.parts) if isinstance(law, Sample) else law.discrete
        points, given = ([self.point(key, solved) for key in keys] for keys in (factor.keys, factor.parents))
        return call("P" if is_mass else "density", *points, given=given)

    def cases(self, pieces: Sequence[Piece], known: Known) -> Term:
        """A sum of disjoint pieces: `a if c else 0`."""
        term = write(0)
        for piece in reversed([piece for piece in pieces if unsettled(piece.region, known) is not None]):
            weight = self.show(piece.weight, narrow(known, piece.region))
            region = known.essential(tuple(r for r in piece.region if whole_value(r) is None))
            term = op("if", weight, self.where(region), term) if region else weight
        return term

    def laws(self, role: str = "working.law") -> list[Step]:
        """Each variable's law as it was read, with its density; then how sums, extremes and samples came by theirs."""
        graph, clauses = self.measure.graph, self.context.model.clauses
        factors: dict[tuple[Distributed, ...], list[Factor]] = {}
        samples = []
        for factor in (factor for factor in self.measure.factors if factor.keys):
            key, rows = factor.keys[0], graph.node(factor.keys[0]).rows or []
            is_stated = key in graph.elements or key in clauses
            for name in (name for name in names(graph.terms[key]) if name in clauses):
                factors.setdefault(tuple(clauses[name]), []).extend([factor] * is_stated)
            if len(rows) == 1 and isinstance(rows[0].result, Sample):
                samples.append(self._sample(factor, rows[0].result))
        stated = [step for lines, own in factors.items() for step in self._stated(role, lines, own)]
        return [*stated[: 2 * SHOWN], *self.measure.steps, *samples]

    def _stated(self, role: str, lines: Sequence[Distributed], factors: Sequence[Factor]) -> list[Step]:
        rows = [self.measure.graph.node(factor.keys[0]).rows or [] for factor in factors]
        if len(lines) > 1 and (len(rows) != 1 or len(rows[0]) != 1):
            return [Step(Message(role, law=reading(line.target, line.law, line.case))) for line in lines[:SHOWN]]
        law = lines[0].law if len(lines) == 1 else rows[0][0].result.term
        plain = [f for f, some in zip(factors, rows, strict=True) if len(some) == 1 and not some[0].point]
        return [
            Step(
                Message(role, law=reading(lines[0].target, law)),
                lambda: [line for f in plain[:SHOWN] for line in self._density(f)],
            )
        ]

    def _density(self, factor: Factor) -> Iterator[Term]:
        """The family's formula with the arguments as they were written, and then its value if that is shorter."""
        graph, key = self.measure.graph, factor.keys[0]
        node = graph.node(key)
        law, stated = (node.rows or [])[0].result, node.cases[0][1]
        own = graph.supports([*factor.parents, *(key for key in factor.keys if key not in graph.observed)])
        known = narrow(self.measure.known, own)
        forms = [] if factor.scope else [self.cases(factor.pieces, known)]
        if isinstance(law, Named) and not any(isinstance(form, Op) and form.head == "if" for form in forms):
            is_written = len(node.cases) == 1 and isinstance(stated, Call) and stated.name in FAMILIES
            values = {parent: self.value(parent) for parent in factor.parents}
            arguments = [substitute(term, values) for term in law.family.arguments(stated)] if is_written else None  # type: ignore[arg-type]
            formula = law.formula("density", arguments, self.value(key))
            if formula and factor.pieces and not (isinstance(formula, Op) and formula.head == "if"):
                forms = [formula, *(form for form in forms if _length(form) < 0.8 * _length(formula))]
        if forms:
            yield equation(self.name(factor), *forms)

    def _sample(self, factor: Factor, sample: Sample) -> Step:
        def lines() -> Iterator[Term]:
            graph, forms = self.measure.graph, []
            known = narrow(self.measure.known, graph.supports(factor.parents))
            if sample.each is not None:
                each, span = self.show(sample.each, known), op("..", write(1), write(sample.length))
                has_data = any(isinstance(part, Name) and part.element for part in walk(each))
                forms = [call("prod", each if has_data else op("for", each, Name("i"), span))]
                forms += [self.show(sample.formula)] if sample.found else []
            for x, column in sample.columns.items():
                if not self.context.model.defines(x.name) and x.name != "i":
                    given = self.point(factor.keys[0]).children[-1]
                    is_written = isinstance(given, Op) and len(given.args) == len(column) and len(sample.columns) == 1
                    yield from (
                        [equation(Name(x.name), given if is_written else write(list(column)))]
                        if len(column) <= 4 * SHOWN
                        else []
                    )
            yield from (equation(write(each), write(found)) for each, found in sample.found.items())
            last = self.cases(factor.pieces, known)
            yield equation(self.name(factor), *([] if isinstance(last, Op) and last.head == "if" else forms), last)

        return Step(Message("working.sample"), lines)

    def density(self, subject: Term) -> list[Step]:
        """The steps to a measure's pieces, one segment of its variable at a time."""
        measure, t = self.measure, self.measure.variables[0]
        parts: list[Segment] = []
        if len(measure.variables) == 1 and not any(piece.point for piece in measure.pieces):
            with suppress(CannotDerive, Undecided):
                parts = segments(measure.pieces, t, measure.known)
        ranges = [(inside(t, part.span), part.weight, part.within(t, measure.known)) for part in parts]
        if not parts and len(measure.pieces) == 1:
            ranges = [(region := measure.pieces[0].region, measure.total, narrow(measure.known, region))]
        if not ranges:
            whole = [self.cases([piece], measure.known) for piece in measure.pieces[: 4 * SHOWN]]
            whole += [op("...")] * (len(measure.pieces) > len(whole))
            return [Step(Message("working.so"), [equation(subject, joined("+", whole))])]
        steps = []
        for region, weight, known in ranges[:SHOWN]:
            *before, last = self.integrals(subject, weight, known)
            where = self.where(bounds := measure.known.essential(tuple(r for r in region if whole_value(r) is None)))
            if len(ranges) > 1:
                steps.append(Step(Message("working.for", where=where), last.lines, [*before, last] if before else []))
            else:
                steps += [
                    *before,
                    replace(last, reason=Message("working.where", where=where, reason=last.reason)) if bounds else last,
                ]
        return steps

    def integrals(self, subject: Term | None, value: Expr, known: Known | None = None) -> list[Step]:
        """The iterated integrals with their limits, each one done, and the value. `known` picks out a segment."""
        known = known or self.measure.known
        paths = [path for path in self.measure.record if path.moves and _meets(path.result.region, known)]
        moves = list(dict.fromkeys(move for path in paths for move in path.moves))
        changes = [self._change(move) for move in moves if not isinstance(move, Integration) and not _is_plain(move)][
            :SHOWN
        ]
        done = [move for move in moves if isinstance(move, Integration)]
        whole = self.measure.total if known is self.measure.known else value
        results = [path.result.weight for path in paths]
        is_total = bool(paths) and len(paths) <= SHOWN and any(_same(Add(*results), v) for v in (value, whole))

        def forms() -> list[Term]:
            return [*([subject, *self._formula(paths)] if subject else []), joined("+", map(self._nested, paths))]

        def set_up() -> list[Term]:
            return [equation(*forms(), *[self.show(value, known)] * (len(done) < 2))]

        def add_up() -> list[Term]:
            parts = [joined("+", [self.show(result, known) for result in results])] if is_total else []
            return [equation(subject or forms()[0], *parts, self.show(value, known))]

        if is_total and len(done) < 2:
            return [*changes, Step(self._rule(done[0]) if done else Message("working.jacobian"), set_up)]
        inner = [Step(self._rule(move), partial(self._line, move)) for move in done[: 4 * SHOWN]]
        inner = inner if len(inner) <= SHOWN else [Step(Message("working.each"), (), inner)]
        start = [Step(Message("working.set-up"), set_up)] if is_total and subject else []
        return [*changes, *start, *inner, Step(Message("working.add-up" if len(paths) > 1 else "working.so"), add_up)]

    def _formula(self, paths: Sequence[Path]) -> list[Term]:
        """The same integral in the names of its densities: ∫ p(X = x) p(Y = t - x) dx."""
        graph, moves = self.measure.graph, paths[0].moves
        solved = {move.variable: move.value for move in moves if isinstance(move, Solution)}
        laws = [
            f
            for f in self.measure.factors
            if f.keys and not any(r.op == "=" and whole_value(r) is None for p in f.pieces for r in p.region)
        ]
        weights = {piece.weight for f in self.measure.factors if f not in laws for piece in f.pieces}
        is_plain = len(paths) == 1 and len(solved) < 2 and not any(isinstance(move, Shift) for move in moves)
        if (
            not laws
            or not is_plain
            or weights - {1}
            or len(laws) > 4
            or any(f.scope or graph.node(f.keys[0]).is_vector for f in laws)
        ):
            return []
        slopes = [self.show(1 / m.slope, self.measure.known) for m in moves if isinstance(m, Solution) and m.slope != 1]
        body = joined("*", [*(self.name(factor, solved) for factor in laws[::-1]), *slopes])
        return [self._over(body, [move for move in moves if isinstance(move, Integration)])]

    def _nested(self, path: Path) -> Term:
        """The integrals that follow the last change of variable, one inside the other."""
        changed = [at for at, move in enumerate(path.moves) if not isinstance(move, Integration)]
        run = [move for move in path.moves[changed[-1] + 1 if changed else 0 :] if isinstance(move, Integration)]
        while len(run) > 1 and any(a.value != b.weight for a, b in pairwise(run)):
            run = run[1:]
        return self._over(self._integrand(run[0]), run) if run else self.show(path.result.weight)

    def _integrand(self, move: Integration) -> Term:
        return self.show(move.weight, narrow(move.known, inside(move.variable, move.ends)))

    def _over(self, body: Term, moves: Sequence[Integration]) -> Term:
        return self.over(body, [(move.variable, move.ends) for move in moves])

    def over(self, body: Term, ranges: Iterable[tuple[Symbol, Interval | Range]]) -> Term:
        """Integrals or sums, the innermost first."""
        for variable, ends in ranges:
            t, low, high = self.show(variable), self.show(ends.low), self.show(ends.high)
            if isinstance(ends, Range):
                body = call("sum", op("for", body, t, op("..", low, high)))
            else:
                body = call("integral", body, op("in", t, op("()", low, high)))
        return body

    def _line(self, move: Integration) -> list[Term]:
        return [equation(self._over(self._integrand(move), [move]), self.show(move.value, move.known))]

    def _rule(self, move: Integration) -> Message:
        t, rule, antiderivative = self.show(move.variable), move.worked.rule, move.worked.antiderivative
        if rule in IDENTITIES:
            return Message(IDENTITIES[rule], t=t)
        if antiderivative is None or isinstance(move.ends, Range):
            return Message("working.sum" if isinstance(move.ends, Range) else "working.integrate", t=t)
        constant = move.weight.as_independent(move.variable, as_Add=False)[0]
        return Message("working.antiderivative", t=t, F=self.show(constant * antiderivative, move.known))

    def _change(self, move: Move) -> Step:
        t = self.show(move.variable)
        if isinstance(move, Shift):
            return Step(Message("working.shift", t=t, old=self.show(move.variable + move.offset)))
        assert isinstance(move, Solution)
        solution = chain(t, "=", self.show(move.value, self.measure.known))
        if move.slope == 1:
            return Step(Message("working.solve", solution=solution))
        return Step(
            Message("working.change", solution=solution, jacobian=self.show(1 / move.slope, self.measure.known))
        )


def reading(variable: Term, law: Term, case: Term | None = None) -> Message | Term:
    """`X ~ Normal(0, 4)`, with mean 0, variance 4."""
    said: Message | Term = chain(variable, "~", law)
    if case:
        said = (
            Message("working.otherwise", law=said)
            if case == OTHERWISE
            else Message("working.when", law=said, case=case)
        )
    if isinstance(law, Call) and law.name in FAMILIES and law.name != "Choice":
        family = FAMILIES[law.name]
        return Message("working.family", law=said, reading=family.reading(family.arguments(law)))
    return said


def _is_plain(move: Move) -> bool:
    """Whether it only gives a variable the value that was stated for it."""
    return isinstance(move, Solution) and move.equation.expr == move.variable - move.value and move.value.is_Atom


def _meets(region: Region, known: Known) -> bool:
    """Whether a region has more in common with what is known than an end point."""
    inner = [
        r if r.op != ">=" or known.is_integer(r.expr) else Relation(r.expr, ">") for r in unsettled(region, known) or ()
    ]
    return unsettled(region, known) is not None and not narrow(known, inner).is_empty()


def _length(term: Term) -> int:
    return sum(1 for _ in walk(term))


def _same(a: Expr, b: Expr) -> bool:
    return bool(a == b or (a.is_finite is not False and is_zero(a - b)))
