"""A question and its answer as a textbook states them: θ̂_MAP = ..., θ | X = x ~ Beta(...), a table, or words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from symbayes.algebra.values import Value
from symbayes.derivation import Derivation, Grid, Line
from symbayes.notation.printer import alternatives
from symbayes.notation.spellings import FAMILIES
from symbayes.notation.term import Call, Chain, Name, Op, Term, call, chain, joined, names, op, substitute, walk
from symbayes.notation.textbook import parts
from symbayes.render.decimals import with_decimal
from symbayes.wording import Message

SUBJECTS = {"MLE": "page.mle", "MAP": "page.map", "decide": "page.decide", "threshold": "page.threshold"}
SUBJECTS |= {"argmax": "page.argmax", "argmin": "page.argmin"}
SEARCHES = ("solve", "argmax", "argmin", "MLE", "MAP")
OPTIONS = {"loss": "page.with-loss", "reject_cost": "page.reject-cost", "reject_below": "page.reject-below"}


@dataclass(frozen=True)
class Headline:
    lines: Sequence[Line | Message]
    notes: Sequence[Message] = ()  # what trails the answer: its range, and its conditions
    alone: bool = True  # whether it makes sense without the question before it


def asked(derivation: Derivation) -> Message:
    """The question, in words where its name is not a textbook's notation."""
    words = Message("page.find", question=derivation.question)
    match derivation.question:
        case Call("solve", (condition, *unknowns)):
            words = Message("page.solve", condition=condition, unknowns=unknowns)
        case Call("argmax" | "argmin" as name, (function, *unknowns)):
            words = Message(SUBJECTS[name], of=unknowns, function=function)
        case Call("independent", events, given):
            words = conditioned(Message("page.independence", events=both(events)), given)
        case Call(name, args, given, options) if name in ("MLE", "MAP", "decide", "threshold"):
            words = conditioned(Message(SUBJECTS[name], of=args), given)
            for option, value in options:
                words = Message(OPTIONS[option], question=words, value=value) if option in OPTIONS else words
    return Message("page.asked-at", question=words, values=settings(derivation)) if derivation.at else words


def both(terms: Sequence[Term]) -> Message | Term:
    if len(terms) == 1 or any(isinstance(term, Op) and term.head == "or" for term in terms):
        return joined("and", terms)
    return Message("page.and", first=terms[:-1], last=terms[-1])


def conditioned(words: Message, given: Sequence[Term]) -> Message:
    return Message("page.given", question=words, given=given) if given else words


def settings(derivation: Derivation) -> list[Term]:
    return [chain(Name(name), "=", value) for name, value in derivation.at]


def headline(derivation: Derivation) -> Headline:
    assert derivation.answer is not None
    head = stated(derivation.question, derivation.answer, derivation.value)
    notes = [Message("page.when", conditions=both(derivation.conditions))] if derivation.conditions else []
    if any(isinstance(part, Call) and part.name == "root" for part in walk(derivation.answer)):
        notes.append(Message("page.root"))
    return replace(head, notes=[*head.notes, *notes])


def stated(question: Term, answer: Term, value: Value) -> Headline:
    match question, answer:
        case _, Call("between", (low, high)):
            ends = {"low": with_decimal(low), "high": with_decimal(high)}
            return Headline([Message("page.between", question=question, **ends)])
        case Call("independent", events, given), Name("true" | "false" as holds):
            key = "page.independent" if holds == "true" else "page.dependent"
            return Headline([conditioned(Message(key, events=both(events)), given)])
        case Call("decide"), Op("table", entries):
            return Headline([_rule(entries)], alone=False)
        case _, Op("if", (Op("table"), _, _)):
            cases, other = alternatives(answer)
            leads = [*(Message("page.if", condition=condition) for _, condition in cases), Message("page.otherwise")]
            tables = zip(leads, [*(table for table, _ in cases), other], strict=True)
            return Headline([x for lead, t in tables for x in (lead, *stated(question, t, None).lines)], alone=False)
        case Call("P", variables, given), Op("table") | Call() if law := _law(variables, given, answer):
            return law
        case Call("threshold"), Op("list", ()):
            return Headline([Message("page.no-threshold")], alone=False)
        case Call("threshold"), Chain() | Op("and" | "or"):
            return Headline([with_decimal(answer)], alone=False)
        case Call("threshold", (event,), given), _:
            seen = [part for part in given if not isinstance(part, Chain)]
            return Headline(_each([seen[0] if seen else call("P", event, given=given)], answer, value, True), (), False)
        case Call(name), Chain() | Op("and" | "or" | "in") | Name("true" | "false") if name in SEARCHES:
            near = with_decimal(answer)
            return Headline([answer], [Message("page.about", condition=near)] * (near != answer), alone=False)
        case Call("solve" | "argmax" | "argmin", (_, *unknowns)), _:
            return Headline(_each(unknowns, answer, value, True), alone=False)
        case Call("MLE" | "MAP" as kind, unknowns, given), _ if all(map(parts, unknowns)):
            hats = [op("hat", unknown, Name(kind)) for unknown in unknowns]
            is_generic = all(map(parts, (side for part in given for side in part.children)))
            return Headline(_each(hats, answer, value), alone=is_generic)
        case Call("decide" | "MLE" | "MAP"), _:
            return Headline([with_decimal(answer, value)], alone=False)
        case Call("update", of, given), Op("list", beliefs) if len(beliefs) == len(given) and not _has_list(beliefs):
            stages = [stated(call("P", *of, given=given[: k + 1]), belief, None) for k, belief in enumerate(beliefs)]
            return Headline([line for stage in stages for line in (*stage.lines, *stage.notes)])
    return Headline([_equals(question, answer, value)])


def _law(variables: tuple[Term, ...], given: tuple[Term, ...], answer: Term) -> Headline | None:
    variable = variables[0] if len(variables) == 1 else op("tuple", *variables)
    match answer:
        case Op("table", entries):
            header = [variable, call("P", *variables, given=given)]
            return Headline([_rounding(header, [entry.children or (entry, entry) for entry in entries])])
        case Call("pdf" | "pmf"):
            return _density(variables, given, answer)
        case Call(name) if name in FAMILIES:
            return Headline([_equals(op("|", variable, *given) if given else variable, answer, None, "~")])
    return None


def _density(variables: tuple[Term, ...], given: tuple[Term, ...], law: Call) -> Headline:
    formula, *ranges = law.args
    points = [span.children[0] for span in ranges]
    if len(points) == len(variables):
        at: Sequence[Term] = [chain(variable, "=", point) for variable, point in zip(variables, points, strict=True)]
    else:
        at = [chain(variables[0], "=", op("tuple", *points))]
    is_parameter = len(points) == 1 and parts(variables[0]) and str(variables[0]).islower()
    if law.name == "pdf" and is_parameter and str(variables[0]) not in {*names(law)} - {str(points[0])}:
        formula, *ranges = (substitute(part, {str(points[0]): variables[0]}) for part in law.args)
        at = variables  # p(θ), and not p(θ = t)
    left = call("density" if law.name == "pdf" else "P", *at, given=given)
    return Headline([chain(left, "=", formula)], [Message("page.for", ranges=ranges)])


def _rule(entries: Sequence[Term]) -> Grid:
    rows: list[Sequence[Term | Message]] = []
    for action, region in (entry.children for entry in entries):
        rows.append([action, Message("page.always") if region == Name("true") else region])
        if isinstance(region, Chain | Op) and (near := with_decimal(region)) != region:
            rows.append([Message("page.plain", text=""), Message("page.about", condition=near)])
    return Grid([Message("page.action"), Message("page.region")], rows)


def _rounding(header: Sequence[Term | Message], rows: Sequence[Sequence[Term]]) -> Grid:
    """A table of answers, with a column of decimals if any needs one."""
    near = [with_decimal(exact) for _, exact in rows]
    if all(cell == exact for cell, (_, exact) in zip(near, rows, strict=True)):
        return Grid(header, rows)
    near = [cell.children[1] if cell.children[:1] == (row[1],) else cell for cell, row in zip(near, rows, strict=True)]
    return Grid([*header, Message("page.decimal")], [[*row, cell] for row, cell in zip(rows, near, strict=True)])


def _each(unknowns: Sequence[Term], answer: Term, value: Value, several: bool = False) -> list[Line]:
    """A line for each unknown, or for each of one unknown's several values."""
    items = answer.args if isinstance(answer, Op) and answer.head == "list" else ()
    lefts = list(unknowns) * (len(items) if several and len(unknowns) == 1 else 1)
    if items and len(lefts) == len(items) and not _has_list(items):
        return list(map(_equals, lefts, items, value or [None] * len(items)))
    are_solutions = all(_has_list([item]) and len(item.children) == len(unknowns) > 1 for item in items)
    if several and items and are_solutions:
        return [_equals(op("tuple", *unknowns), op("tuple", *item.children), None) for item in items]
    return [_equals(unknowns[0] if len(unknowns) == 1 else op("list", *unknowns), answer, value)]


def _has_list(terms: Sequence[Term]) -> bool:
    return any(isinstance(term, Op) and term.head == "list" for term in terms)


def _equals(left: Term, answer: Term, value: Value, link: str = "=") -> Term:
    match left, answer:
        case Op("hat"), Op("set"):
            return op("in", left, answer)
    right = with_decimal(answer, value)
    if isinstance(right, Chain) and right.terms[0] == answer:
        return right if left == answer else Chain((left, *right.terms), (link, *right.links))
    return chain(left, link, answer)
