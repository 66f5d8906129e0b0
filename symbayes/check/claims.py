"""A chain of claims, link by link: true, true of roundings, correct work from an earlier mistake, or false."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from itertools import islice, product

from sympy import Expr

from symbayes.algebra.cases import Undecided
from symbayes.algebra.forms.write import write
from symbayes.check.compare import compare, margin, margins, rounds
from symbayes.check.densities import compare_laws, density, is_law
from symbayes.check.meaning import meant, parameters
from symbayes.check.problem import Beliefs, Problem, is_question, key
from symbayes.check.reading import Vocabulary
from symbayes.check.settings import Setting, at_roots, instances, settings
from symbayes.check.verdict import Verdict, attempt, worst
from symbayes.derivation import Grid, Step
from symbayes.errors import Error
from symbayes.notation.term import (
    Call,
    Chain,
    Name,
    Op,
    Term,
    call,
    chain,
    conjuncts,
    minus,
    names,
    number,
    op,
    substitute,
    walk,
)
from symbayes.wording import Message

EQUATIONS = ("=", "≈", "∝", "~")
MOST_VARIANTS = 64


def variants(term: Term, stand_ins: Callable[[Term], list[Term]]) -> Iterator[Term]:
    """The term with some of its parts exchanged for what they may stand for, most exchanges first."""

    def each(part: Term) -> list[Term]:
        rows = islice(product(*map(each, part.children)), MOST_VARIANTS)
        return [*stand_ins(part), *(part.map(partial(_next, iter(row))) for row in rows)]

    return (variant for variant in each(term) if variant != term)


def _next(items: Iterator[Term], _: Term) -> Term:
    return next(items)


class Claims:
    """One student's work so far."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.definitions: dict[str, Term] = {}
        self.suppositions: list[Term] = []
        self.beliefs: dict[object, Term] = {}
        self.carried: list[tuple[Term, Term, str]] = []  # a false or rounded term, what it stands for, and its verdict
        self.zero: Term | None = None  # what the student has last, and wrongly, taken to be zero at the estimate
        self.seen: list[Term] = []

    @property
    def vocabulary(self) -> Vocabulary:
        own, known = self.definitions, self.problem.vocabulary
        lists = {name for name, term in own.items() if isinstance(term, Op) and term.head == "list"}
        return (
            replace(known, names={*known.names, *own}, letters={*known.letters, *own}, lists={*known.lists, *lists})
            if own
            else known
        )

    def is_new(self, term: Term) -> bool:
        """Whether this is a name that a student may define."""
        if not isinstance(term, Name) or term.name in self.problem.vocabulary.names or not self.problem.free(term):
            return False
        return meant(term, self.problem) == term or term.name.upper() in self.problem.lengths

    def defines(self, claim: Chain) -> bool:
        """Whether a chain opens by giving a new name its value. The name is then kept."""
        name, value = claim.terms[0], substitute(claim.terms[1], self.definitions)
        if not isinstance(name, Name) or claim.links[0] not in "=≈" or not self.is_new(name):
            return False
        is_sought = name.name.upper() in self.problem.model.random - self.problem.lengths.keys()
        if (
            is_sought
            or name.name in names(value)
            or (name.name in names(*self.seen) and name.name not in self.definitions)
        ):
            return False
        self.definitions[name.name] = value
        if isinstance(value, Op) and value.head == "list":
            self.definitions[f"{name.name}bar"] = call("mean", value)
        return True

    def plain(self, term: Term) -> Term:
        """Less the student's own names, and the hats."""

        def bare(part: Term) -> Term:
            return part.args[0] if isinstance(part, Op) and part.head == "hat" else part.map(bare)

        return substitute(bare(term), self.definitions)

    def formula(self, term: Term, beliefs: Beliefs | None = None) -> Term:
        return self.problem.formula(meant(self.plain(term), self.problem, pointwise=True), beliefs).term

    # Judging

    def judge(self, claim: Term, start: int = 0) -> Verdict:
        """The worst of a chain's links, from this one on."""
        if not isinstance(claim, Chain) or not set(claim.links) & set(EQUATIONS):
            return self.link(claim, "", Name("true"), claim)
        found: list[Verdict] = []
        head = claim.terms[0]
        for at in range(start, len(claim.links)):
            left, sign, right = claim.terms[at], claim.links[at], claim.terms[at + 1]
            verdict = self.link(left, sign, right, head, claim.terms[:at])
            is_solved = found and found[-1].verdict == "follows" and self.problem.free(self.plain(left))
            if verdict.verdict == "wrong" and is_solved and self.holds(head, sign, right).is_right:
                verdict = found[-1]  # ℓ' = 0 is as true as ever, whatever the student has made of ℓ'
            found.append(verdict)
        return worst(found)

    def link(self, left: Term, sign: str, right: Term, head: Term, before: Sequence[Term] = ()) -> Verdict:
        holds = partial(self.holds, head=head)
        literal = holds(left, sign, right)
        if literal.verdict != "wrong":
            return literal
        for verdict in ("rounded", "follows"):
            stand_ins = partial(self.stand_ins, verdict=verdict, before=[*before, left] if sign else [])
            others = [(left, other) for other in variants(right, stand_ins)]
            others += [(other, right) for other in variants(left, stand_ins) if left is head and not margins(left)]
            if any(holds(one, sign, other).is_right for one, other in others):
                return Verdict(verdict)
        if self.beliefs and holds(left, sign, right, beliefs=self.beliefs).is_right:
            return Verdict("follows")
        if self.zero is not None and holds(left, sign, right, where=list(at_roots(self.problem, self.zero))).is_right:
            return Verdict("follows")
        claim = chain(left, sign, right) if sign else left
        if strangers := [Name(name) for name in self.problem.free(self.plain(claim)) if self.is_stranger(name, claim)]:
            return Verdict("undecided", (Message("check.undefined-name", name=strangers[0]),))
        sides = tuple(
            Message("check.sides-at" if m.values["at"] else "check.sides", **m.values) for m in literal.corrections
        )
        return Verdict(
            "wrong", (Message("check.false-link", link=claim), *literal.reasons), sides if sign in EQUATIONS else ()
        )

    def is_stranger(self, name: str, claim: Term) -> bool:
        """A name that nothing defines may be a constant of the student's, unless it is the one thing sought."""
        is_sought = any(s.question in ("threshold", "quantile") for s in settings(self.problem))
        is_point = any(name in names(part) for part in walk(claim) if is_question(part))
        return (
            self.is_new(Name(name))
            and name != "const"
            and name.upper() not in self.problem.model.random
            and not is_sought
            and not is_point
        )

    def holds(
        self,
        left: Term,
        sign: str,
        right: Term,
        head: Term | None = None,
        beliefs: Beliefs | None = None,
        where: Sequence[Setting] | None = None,
    ) -> Verdict:
        """Whether a link is true as it stands: everywhere, or in any setting of the problem."""
        hats = {
            str(part.args[1]).upper()
            for part in walk(op("list", left, right))
            if isinstance(part, Op) and part.head == "hat" and part.args[1:]
        }
        kinds = {"MLE" if hat == "ML" else hat for hat in hats} & {"MLE", "MAP"}
        found: list[Verdict] = []
        for problem in instances(self.problem):
            link = partial(
                Link,
                problem,
                self.plain(left),
                sign,
                self.plain(right),
                self.plain(head or left),
                self.suppositions,
                beliefs,
            )
            first = attempt(lambda: link().verdict(Setting()))  # noqa: B023
            found.append(first)
            if first.is_right or first.verdict == "unreadable":
                break
            with suppress(Error):
                chosen = [
                    s
                    for s in (settings(problem) if where is None else where)
                    if not kinds or s.question in kinds or where
                ]
                for setting in link().settings(chosen):
                    if (other := attempt(lambda: link().verdict(setting))).is_right:  # noqa: B023
                        return other
                    if first.verdict == other.verdict == "wrong" and setting.question and problem is self.problem:
                        found[0] = other
        return found[-1] if found[-1].is_right else found[0]

    def stand_ins(self, part: Term, verdict: str, before: Sequence[Term]) -> list[Term]:
        """What a part of a claim may stand for: a value that it rounds, or one that the student got wrong."""
        value, half = self.constant(part), margin(part)
        found = []
        for stated, true, how in self.carried:
            if how in ("rounded", verdict) and (
                part == stated
                or (
                    value is not None
                    and (other := self.constant(stated)) is not None
                    and (value == other or (half and rounds(value, half, other)))
                )
            ):
                found.append(true)
        if half and value is not None:
            nearby = {*self.landmarks, *self.constants([*self.seen, *before])}
            found += [write(near) for near in sorted(nearby, key=str) if near != value and rounds(value, half, near)][
                :3
            ]
        return list(dict.fromkeys(found))

    def constant(self, term: Term) -> Expr | None:
        if set(names(term)) <= {"e", "pi"} and not self.problem.free(term) and not self.problem.asks(term):
            with suppress(Error):
                if (
                    isinstance(value := self.problem.scope.value(term), Expr)
                    and value.is_number
                    and value.is_finite is not False
                ):
                    return value
        return None

    def constants(self, terms: Sequence[Term]) -> Iterator[Expr]:
        for term in terms:
            for part in walk(term):
                with suppress(Error, Undecided):
                    value = self.constant(self.formula(part) if self.problem.asks(part) else part)
                    yield from [abs(value)] if value is not None else []

    @cached_property
    def landmarks(self) -> set[Expr]:
        """The numbers that the problem's own derivations pass through."""

        def lines(steps: Sequence[Step]) -> Iterator[Term]:
            for step in steps:
                for line in step.math:
                    cells = [cell for row in line.rows for cell in row] if isinstance(line, Grid) else [line]
                    yield from (cell for cell in cells if isinstance(cell, Term))
                yield from lines(step.steps)

        def work() -> set[Expr]:
            steps = [step for find in self.problem.model.finds for step in self.problem.derivation(find).steps]
            values = (self.constant(part) for line in islice(lines(steps), 300) for part in walk(line))
            return {abs(value) for value in values if value is not None}

        return self.problem.once("landmarks", work)

    # Remembering

    def learn(self, claim: Term, verdict: str) -> None:
        """Keep what a whole chain says, so that later lines can be seen to follow from it."""
        self.seen.append(claim)
        if not isinstance(claim, Chain) or claim.links[0] not in EQUATIONS:
            return
        with suppress(Error, Undecided):
            head, *rest = claim.terms
            asked = meant(self.plain(head), self.problem)
            self.beliefs.pop(key(asked), None)
            if verdict not in ("rounded", "follows", "wrong"):
                return
            how = "rounded" if verdict == "rounded" else "follows"
            self.carried += [(term, head, how) for term in rest if not self.problem.asks(term)]
            if how == "follows":
                self.believe(asked, [self.formula(term, self.beliefs) for term in claim.terms])

    def believe(self, asked: Term, terms: Sequence[Term]) -> None:
        match asked:
            case Call("likelihood" | "loglikelihood", (parameter, *_)):
                self.beliefs[key(asked)] = substitute(terms[-1], {"const": number(0)})
                self.zero = self.problem.formula(call("diff", self.beliefs[key(asked)], parameter)).term
            case Call("diff", (Call("diff"), _)):
                pass
            case Call("diff"):
                self.zero = terms[-2] if terms[-1] == number(0) else terms[-1]
            case _:
                if is_question(asked):
                    self.beliefs[key(asked)] = terms[-1]
                if self.problem.free(*terms[-2:]):
                    self.zero = minus(*terms[-2:])


class Link:
    """Two sides and the sign between them. With no sign, the left side is a condition that claims to hold."""

    def __init__(
        self,
        problem: Problem,
        left: Term,
        sign: str,
        right: Term,
        head: Term,
        given: Sequence[Term],
        beliefs: Beliefs | None,
    ) -> None:
        self.problem, self.sign, self.written = problem, sign, (left, right)
        if sign == "~":
            left = call("P", left) if not is_question(left) else left
        is_whole = sign != "∝" and any(
            is_law(side) or (isinstance(side, Op) and side.head in ("table", "list")) for side in (left, right)
        )
        if is_whole and isinstance(left, Call) and left.name == "density":
            left = replace(left, name="P")
        self.meant = [meant(side, problem, pointwise=not is_whole) for side in (left, right)]
        formulas = [problem.formula(side, beliefs) for side in self.meant]
        self.left, self.right = (substitute(formula.term, {"const": number(0)}) for formula in formulas)
        self.conditions = [
            *(problem.formula(meant(each, problem)).term for each in given),
            *(c for formula in formulas for c in formula.conditions),
        ]
        subjects = [part.args for part in walk(head) if is_question(part) and isinstance(part, Call)]
        self.subjects = [
            conjunct.terms[-1] if isinstance(conjunct, Chain) else conjunct
            for conjunct in conjuncts(*(subjects or [parameters(problem) or _asked(problem)])[0])
        ]

    def settings(self, offered: Sequence[Setting]) -> Iterator[Setting]:
        """Those that say something about this link. The unknown may go by another letter than the problem's."""
        free, vocabulary = self.problem.free(self.left, self.right), self.problem.vocabulary
        defines = (
            _is_likelihood(self.meant[0], "likelihood", "loglikelihood")
            and set(names(*self.subjects)) & set(self.problem.free(self.right))
            and not self.problem.asks(self.meant[1])
        )
        strangers = [name for name in free if name not in vocabulary.names]
        for setting in offered:
            values = dict(setting.values)
            values |= {name: values[name.upper()] for name in strangers if name.upper() in values}
            if len(strangers) == len(values) == 1 and setting.question in ("threshold", "quantile", "decide"):
                values = dict.fromkeys([*values, *strangers], *values.values())
            if setting.region is not None and self.sign not in EQUATIONS:
                sought = [name for name in self.problem.free(setting.region) if name in self.problem.model.random]
                yield replace(setting, values=dict(zip(strangers, map(Name, sought), strict=False)))
            elif values.keys() & set(free) and self.sign != "∝" and not (defines and setting.question):
                yield replace(setting, values=values)

    def verdict(self, setting: Setting) -> Verdict:
        problem = self.problem
        left, right, *conditions = (
            substitute(term, setting.values) for term in (self.left, self.right, *self.conditions)
        )
        conditions += setting.conditions
        if self.sign not in EQUATIONS:
            claim = chain(left, self.sign, right) if self.sign else left
            return self.within(
                partial(compare, problem, claim, setting.region or Name("true"), ties=setting.region is None),
                conditions,
            )
        if self.sign == "∝":
            left, right = (density(side, self.subjects)[0] if is_law(side) else side for side in (left, right))
        elif is_law(left) or is_law(right):
            mine, true = (
                (right, left) if is_law(left) or isinstance(left, Op) and left.head == "table" else (left, right)
            )
            return compare_laws(problem, mine, true, conditions, self.subjects)
        if (head := self.up_to()) and not setting.values:
            return self.proportional(op(head, left, right) if head == "/" else minus(left, right), conditions)
        if margins(self.written[0]) and not margins(self.written[1]):
            left, right = right, left
        elif not margins(self.written[1]):
            right = op("+", right) if margins(right) and not isinstance(right, Op) else right
        return self.within(partial(compare, problem, right, left), conditions)

    def within(self, judge: Callable[[Sequence[Term]], Verdict], conditions: Sequence[Term]) -> Verdict:
        """A line may lean on the conditions under which the problem's questions have their answers."""
        found = judge(conditions)
        for find in self.problem.model.finds if not found.is_right and self.problem.free(self.left, self.right) else ():
            with suppress(Error):
                more = self.problem.answer(replace(find, at=())).conditions
                if not set(more) <= set(conditions) and (other := judge([*conditions, *more])).is_right:
                    return other
        return found

    def up_to(self) -> str | None:
        """`/` if the sides need only agree up to a factor, and `-` if up to a term."""
        if self.sign == "∝":
            return "/"
        if "const" in names(*self.written):
            return "-"
        if not set(names(*self.subjects)) & set(self.problem.free(self.left)) & set(self.problem.free(self.right)):
            return None
        for side in self.meant if parameters(self.problem) else ():
            match side:
                case Call("loglikelihood") | Call("log", (Call("likelihood"),)):
                    return "-"
            if _is_likelihood(side, "likelihood"):
                return "/"
        return None

    def proportional(self, gap: Term, conditions: Sequence[Term]) -> Verdict:
        """The ratio or the difference of the two sides is the same at any two values of the subject."""
        problem = self.problem
        moving = [name for name in problem.free(*self.subjects) if name in problem.free(gap)]
        moving = moving or [
            name for name in problem.free(gap) if name in problem.model.random or name not in problem.vocabulary.names
        ]
        twins = {name: Name(f"{name}_2") for name in moving}

        def judge(conditions: Sequence[Term]) -> Verdict:
            tests = problem.domain(problem.free(gap), conditions).tests
            doubled = [substitute(test, twins) for test in tests if twins.keys() & set(names(test))]
            return compare(problem, substitute(gap, twins), gap, [*conditions, *doubled])

        if not moving:  # constants are all proportional, but that is not what anyone means
            return compare(problem, self.right, self.left, conditions)
        found = self.within(judge, conditions)
        return (
            found
            if found.is_right
            else Verdict("wrong", (Message("check.not-constant", names=list(map(Name, moving))),))
        )


def _is_likelihood(term: Term, *kinds: str) -> bool:
    while isinstance(term, Call) and term.name == "diff":
        term = term.args[0]
    return isinstance(term, Call) and term.name in kinds


def _asked(problem: Problem) -> tuple[Term, ...]:
    return next((question.args for question in problem.questions if question.given), ())
