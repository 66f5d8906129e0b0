"""Where an equation may claim to hold, if not everywhere: at an estimate, a threshold, or the values that are given."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from sympy import Expr

from symbayes.algebra.cases import split
from symbayes.algebra.forms.write import write, write_region
from symbayes.algebra.signs.known import Known
from symbayes.algebra.solving.roots import roots
from symbayes.algebra.values import symbol
from symbayes.check.problem import Problem
from symbayes.errors import Error
from symbayes.model.build import bind, implied_lengths
from symbayes.notation.statement import Find
from symbayes.notation.term import Call, Chain, Name, Op, Term, conjuncts, op, substitute, walk


@dataclass(frozen=True)
class Setting:
    """Some names have `values`, or else a condition on them is the `region` that was asked for."""

    values: Mapping[str, Term] = field(default_factory=dict)
    conditions: tuple[Term, ...] = ()
    question: str = ""
    region: Term | None = None


def instances(problem: Problem) -> list[Problem]:
    """The problem, and the problem with each `at` put in."""

    def work() -> Iterator[Problem]:
        yield problem
        model, seen = problem.model, list[object]([{}])
        for find in model.finds:
            with suppress(Error):
                values = {name: problem.scope.value(term) for name, term in find.at if name not in model.random}
                values |= implied_lengths(model, [find.question], values)
                swept = [name for name in values if isinstance(values[name], list) and name in model.symbols]
                for each in [{**values, name: item} for name in swept for item in values[name]] or [values]:
                    if each not in seen:
                        seen.append(each)
                        yield Problem(bind(model, each), problem.seconds)

    return problem.once("instances", lambda: list(work()))


def unknowns(question: Call, problem: Problem) -> tuple[Term, ...]:
    """What a question finds the value of."""
    match question:
        case Call("MLE" | "MAP", args) | Call("solve" | "argmax" | "argmin", (_, *args)):
            return tuple(args)
        case Call("quantile" | "decide", (Name() as variable,), given) if not any(_bare(given, problem)):
            return (variable,)
        case Call("threshold" | "decide" | "risk", _, given):
            return tuple(_bare(given, problem))
    return ()


def _bare(given: tuple[Term, ...], problem: Problem) -> Iterator[Term]:
    return (part for part in conjuncts(*given) if problem.is_variable(part))


def settings(problem: Problem) -> list[Setting]:
    def work() -> Iterator[Setting]:
        for question in problem.questions:
            stated = (
                part.terms for part in conjuncts(*question.given) if isinstance(part, Chain) and part.links == ("=",)
            )
            if observed := {
                str(name): problem.formula(value).term
                for name, value in stated
                if isinstance(name, Name) and name.name in problem.model.random
            }:
                yield Setting(observed)
            is_rule = question.name in ("decide", "risk") and any(_bare(question.given, problem))
            for asked in (
                [replace(question, name=name) for name in ("threshold", "decide")]
                if is_rule or question.name == "threshold"
                else [question]
            ):
                with suppress(Error):
                    yield from _at_answer(asked, problem)
        for find in problem.model.finds:
            if variables := {name: value for name, value in find.at if name in problem.model.random}:
                yield Setting(variables)

    return problem.once("settings", lambda: list(work()))


def _at_answer(question: Call, problem: Problem) -> Iterator[Setting]:
    wanted = [str(unknown) for unknown in unknowns(question, problem)]
    if not wanted and question.name != "threshold":
        return
    answer = problem.answer(Find(question))
    for term, conditions in _cases(answer.term, answer.conditions):
        items = term.args if isinstance(term, Op) and term.head == "list" else (term,)
        if isinstance(term, Op) and term.head == "table":
            yield from (Setting({}, conditions, question.name, row.children[1]) for row in term.args)
        elif isinstance(term, Chain) or (isinstance(term, Op) and term.head in ("and", "or", "in")):
            yield Setting({}, conditions, question.name, term)
        elif len(wanted) > 1 or (wanted and wanted[0] in problem.lengths):
            whole = dict(zip(wanted, items, strict=False)) if len(wanted) > 1 else {wanted[0]: term}
            yield Setting(whole, conditions, question.name)
        else:
            yield from (Setting({(wanted or [""])[0]: item}, conditions, question.name) for item in items)


def _cases(term: Term, conditions: tuple[Term, ...]) -> Iterator[tuple[Term, tuple[Term, ...]]]:
    """A list or a rule that splits into cases, one case at a time. A number that splits is still one number."""
    match term:
        case Op("if", (then, condition, other)) if any(
            isinstance(p, Op) and p.head in ("list", "table") for p in walk(term)
        ):
            yield from _cases(then, (*conditions, condition))
            yield from _cases(other, (*conditions, op("not", condition)))
        case _:
            yield term, conditions


def at_roots(problem: Problem, zero: Term) -> Iterator[Setting]:
    """Where a student's own equation holds, even if that is outside the parameter's range."""
    for setting in settings(problem):
        for name in setting.values.keys() & problem.free(zero) if setting.question else ():
            others = {key: value for key, value in setting.values.items() if key != name}
            for values in (others, {}) if others else ({},):
                for region, found in split(partial(_roots, problem, substitute(zero, values), name), Known()):
                    if all(relation.op != "=" for relation in region):
                        conditions = tuple(write_region(region))
                        yield from (Setting({**values, name: write(root)}, conditions) for root in found)


def _roots(problem: Problem, zero: Term, name: str, case: Known) -> list[Expr]:
    t, known = symbol(name), problem.model.known
    known = case.given(*(r for r in known.relations if not r.expr.has(t)), integers=known.integers)
    with suppress(Error):
        return roots(problem.scope.knowing(known).number(zero), t, known)
    return []
