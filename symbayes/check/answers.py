"""The verdict on one typed answer."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import permutations

from sympy import Expr, Rational

from symbayes.algebra.functions import FUNCTIONS
from symbayes.check.claims import EQUATIONS, Claims, variants
from symbayes.check.compare import compare, margin, rounds
from symbayes.check.densities import compare_laws, is_law
from symbayes.check.meaning import meant
from symbayes.check.problem import Formula, Problem, key
from symbayes.check.prose import formulas, is_hedged
from symbayes.check.reading import ELSEWHERE, WorkReader, readers
from symbayes.check.settings import unknowns
from symbayes.check.slips import replays
from symbayes.check.verdict import Verdict, agreed, attempt, best, worst
from symbayes.errors import BadInput, CannotDerive, Error
from symbayes.notation.spellings import FAMILIES
from symbayes.notation.statement import Find
from symbayes.notation.term import Call, Chain, Name, Number, Op, Term, call, names, op, substitute, walk
from symbayes.notation.tokens import CLOSERS, NAMES, OPENERS, Token, tokens
from symbayes.wording import Message

LONGEST = 20_000  # characters in one answer or line
_NAMING = "names "  # opens a quoted name that stands for a term which only names the answer
_YES = re.compile(r"\W*(yes|true|independent|예|네|참|독립(이다|입니다)?)\b(?!.*(not|아니|않))", re.IGNORECASE)
_NO = re.compile(r"\W*(no|false|dependent|not independent|아니오|아니요|거짓|종속\w*|독립이 아니\w*)\b", re.IGNORECASE)


def check_text(problem: Problem, find: Find, text: str, seconds: float, claims: Claims | None = None) -> Verdict:
    if not text.strip():
        return Verdict("missing")
    if error := problem.derivation(find).error:
        return Verdict("undecided", (Message("check.no-answer", reason=error.message),))
    question = Question(problem, find, claims or Claims(problem))
    return question.diagnosed(attempt(partial(question.typed, text), seconds))


class Question:
    def __init__(self, problem: Problem, find: Find, claims: Claims) -> None:
        self.problem, self.find, self.claims = problem, find, claims
        self.value = problem.derivation(find).value
        self.asked = (
            problem.model.lets.get(str(find.question), find.question)
            if isinstance(find.question, Name)
            else find.question
        )

    @property
    def true(self) -> Formula:
        return self.problem.once(("true", self.find), lambda: self.problem.answer(self.find))

    @property
    def shape(self) -> str:
        term = self.true.term
        while isinstance(term, Op) and term.head == "if":
            term = term.args[0]
        if isinstance(term, Chain) or (isinstance(term, Op) and term.head in ("and", "or", "not", "in")):
            return "region"
        return term.head if isinstance(term, Op) and term.head in ("list", "table") else "law" if is_law(term) else ""

    # From text to terms

    def typed(self, text: str) -> Verdict:
        if len(text) > LONGEST:
            raise CannotDerive("check.too-large")
        if isinstance(self.value, bool) and (word := _NO.match(text) or _YES.match(text)):
            text = "false" if word.re is _NO else "true"
        if "±" in (text := re.sub(r"\\pm\b|\+/?-", "±", text) if self.shape == "list" else text):
            text = f"{text.replace('±', '-')}, {text.replace('±', '+')}"
        stretches, words = formulas(text, self.claims.vocabulary)
        values = [part for part in stretches if not self.only_names(tokens(part)[:-1])] or stretches[-1:] * (
            len(stretches) == 1 or isinstance(self.value, str)
        )
        values = [part for part in values if not re.search("∝|propto", part)] or values
        if not values or is_hedged(words) or (len(values) > 1 and self.shape not in ("list", "table")):
            raise BadInput("check.not-one-value")
        found = list(self.labelled(tokens(", ".join(values))))
        return agreed([attempt(partial(self.read, reader)) for reader in readers(found, self.claims.vocabulary)])

    def only_names(self, part: Sequence[Token]) -> bool:
        """P(D | +), θ̂_MAP, E[X] and x^* only say what the answer is of."""
        shape, depth = "", 0
        for token in part:
            depth -= token.kind in CLOSERS
            shape += "" if depth else "a" if token.kind in NAMES else "1" if token.kind == "number" else token.kind
            depth += token.kind in OPENERS
        first = next((token.text for token in part if token.kind in NAMES), "")
        is_value = first in (*FUNCTIONS, *FAMILIES, "e", "C", "N", "max", "min", "sum", "mean", "between", "pdf", "pmf")
        is_value = is_value and "(" in shape or first in ("e", "inf")
        script = r"([_^]([a1*]|\{\})|[*'])*"
        return (
            not is_value
            and bool(
                re.fullmatch(
                    rf"(\\hat|\\bar)?(a|\{{\}}){script}(\(\)|\[\])?{script}|\(\)(?#tuple)"
                    if part and part[0].kind != "{"
                    else "",
                    shape,
                )
            )
            and (shape != "()" or all(t.kind != "number" and t.kind not in "+-*/" for t in part))
        )

    def labelled(self, found: list[Token]) -> Iterator[Token]:
        """The tokens, with each opening term that only names a value made into one quoted name."""
        if [token.kind for token in found] == ["number", ":", "number", "end"] and self.shape != "table":
            found[1] = found[1]._replace(kind="/")  # odds
        part: list[Token] = []
        depth, is_open = 0, True
        for token in found:
            depth += (token.kind in OPENERS) - (token.kind in CLOSERS)
            kind = "," if token.kind in ("and", "or") and self.shape == "list" else token.kind
            if depth == 0 and is_open and kind in (*EQUATIONS, ":"):
                is_open = False
                if not part or kind in ("~", ":") or (self.only_names(part) and self.shape != "region"):
                    label = " ".join(each.text for each in part if each.kind in (*NAMES, "number"))
                    part = [token._replace(kind="quoted", text=_NAMING + label), token._replace(kind="=")]
                    continue
            part.append(token._replace(kind=kind) if depth == 0 else token)
            if depth <= 0 and kind in (",", ";") or kind == "end":
                yield from part
                part, is_open = [], True

    def read(self, reader: WorkReader) -> Verdict:
        parts = reader.claims()
        match parts:
            case [value, Chain(_, links) | Op("in", links) as where] if not set(links) & set(
                EQUATIONS
            ) and self.shape in ("law", ""):
                last = op("if", value.terms[-1] if isinstance(value, Chain) else value, where, ELSEWHERE)
                parts = [Chain((*value.terms[:-1], last), value.links) if isinstance(value, Chain) else last]
        labels, chains = zip(*map(_unlabelled, parts), strict=True)
        if len(parts) == 1:
            return self.chain(chains[0])
        if self.shape not in ("list", "table", "law") and not str(self.true.term).startswith("between"):
            return Verdict("unreadable", (Message("check.unreadable-because", reason=Message("check.not-one-value")),))
        faults = [found for each in chains if not (found := self.links(each)).is_right]
        if faults:
            return worst(faults)
        ends = [[self.forms(each)[end] for each in chains] for end in (0, -1)]
        return best(self.form(self.gathered(labels, items)) for items in ends)

    def gathered(self, labels: Sequence[str], items: Sequence[Term]) -> Term:
        """Several values as one list or table, placed by their labels where each has its own."""
        wanted = unknowns(self.asked, self.problem) if isinstance(self.asked, Call) and self.shape == "list" else ()
        if isinstance(self.true.term, Op) and self.true.term.head == "table":
            wanted = tuple(row.children[0] for row in self.true.term.args)
        spelled = {key.name if isinstance(key, Name) else str(key): key for key in wanted}
        keys = [next((spelled[word] for word in label.split() if word in spelled), None) for label in labels]
        left = [key for key in wanted if key not in keys]
        keys = [key or left.pop(0) for key in keys] if keys.count(None) == len(left) == 1 else keys
        if None in keys or len(set(keys)) < len(keys):
            return op("list", *items)
        placed = dict(zip(keys, items, strict=True))
        rows = (op(":", key, placed[key]) if self.shape == "table" else placed[key] for key in wanted if key in placed)
        return op(self.shape, *rows)

    def is_named_by(self, claim: Chain) -> bool:
        """Whether a chain opens with this very question, or with the estimate that it asks for."""
        head, asked = claim.terms[0], self.asked
        if isinstance(head, Op) and head.head == "hat":
            rivals = {q.name for q in self.problem.questions if q.name in ("MLE", "MAP") and q.args == head.args[:1]}
            kinds = {kind for kind in rivals if not head.args[1:] or kind.startswith(str(head.args[1]).upper())}
            return isinstance(asked, Call) and asked.args == head.args[:1] and kinds == {asked.name}
        with suppress(Error):
            head = (
                replace(head, name="P")
                if isinstance(head, Call) and head.name == "density" and self.shape == "law"
                else head
            )
            head = call("P", head) if claim.links[0] == "~" else head
            return key(meant(head, self.problem)) in (key(asked), self.find.question)
        return False

    # From terms to a verdict

    def chain(self, term: Term) -> Verdict:
        """Every link must hold, and the best form decides."""
        found = best(map(self.form, forms := self.forms(term)))
        links = self.links(term) if found.is_right else found
        return found if links.is_right else replace(links, read=found.read or tuple(forms[-1:]))

    def forms(self, term: Term) -> list[Term]:
        terms = [term]
        if isinstance(term, Chain) and term.links[0] in EQUATIONS and self.shape != "region":
            terms = [
                term.terms[0],
                *(t for link, t in zip(term.links, term.terms[1:], strict=True) if link in EQUATIONS),
            ]
        if not (
            forms := [form for form in terms if not self.problem.asks(meant(self.claims.plain(form), self.problem))]
        ):
            raise BadInput("check.only-a-question")
        return forms[::-1]

    def links(self, term: Term) -> Verdict:
        if not isinstance(term, Chain) or term.links[0] not in EQUATIONS or self.shape == "region":
            return Verdict("exact")
        found = self.claims.judge(Chain((self.asked, *term.terms), ("=", *term.links)), 1)
        return Verdict("wrong", (Message("check.follows"),)) if found.verdict == "follows" else found

    def form(self, term: Term) -> Verdict:
        for name in self.problem.free(self.claims.plain(term)):
            if not self.claims.vocabulary.knows(name):
                raise BadInput("check.unknown-word", name=name)
        found = self.against(term, self.true)
        if (
            found.verdict == "wrong"
            and (strangers := [n for n in self.problem.free(self.own(term)) if n not in self.problem.vocabulary.names])
            and self.shape != "law"
        ):
            found = replace(
                found, reasons=(Message("check.wrong"), Message("check.undefined-name", name=Name(strangers[0])))
            )
        return replace(found, read=(term,))

    def own(self, term: Term) -> Term:
        """In the true answer's names: x and X are one, where only one of them is in it."""
        problem, free = self.problem, self.problem.free(self.true.term)
        term = problem.formula(meant(self.claims.plain(term), problem)).term
        twins = {name.swapcase(): Name(name) for name in free if {name, name.swapcase()} & problem.model.random}
        return substitute(term, {name: twin for name, twin in twins.items() if name not in free} | dict(self.find.at))

    def against(self, term: Term, true: Formula) -> Verdict:
        problem, mine, name = self.problem, self.own(term), getattr(self.asked, "name", "")
        if (
            is_law(true.term)
            or is_law(mine)
            or (self.shape == "table" and name == "P" and set(problem.free(mine)) - set(problem.free(true.term)))
        ):
            if not is_law(true.term) and self.shape != "table":
                return Verdict("wrong", (Message("check.other-kind"),), fits=False)
            return compare_laws(problem, mine, true.term, true.conditions, self.asked.children[:1])
        if isinstance(mine, Op) and mine.head == "if" and mine.args[2] is ELSEWHERE:
            others = [
                row.children[0]
                for row in true.term.children
                if self.shape == "table" and row.children[0] != mine.args[0]
            ]
            is_split = isinstance(true.term, Op) and true.term.head == "if"
            mine = op("if", *mine.args[:2], *others) if len(others) == 1 else mine if is_split else mine.args[0]
        judge = partial(
            compare,
            problem,
            true=true.term,
            conditions=true.conditions,
            ties=name != "decide" and name != "density",
            strict=True,
        )
        found = judge(mine)
        if found.verdict != "wrong":
            return found
        is_unordered = (
            name in ("threshold", "solve", "argmax", "argmin", "MLE", "MAP")
            and isinstance(self.asked, Call)
            and len(wanted := unknowns(self.asked, problem)) < 2
            and not set(names(*wanted)) & problem.lengths.keys()
        )
        if is_unordered and isinstance(mine, Op) and mine.head in ("list", "set", "tuple") and len(mine.args) < 5:
            found = best([found, *(judge(op("list", *order)) for order in permutations(mine.args))])
        if any(isinstance(part, Chain) for part in walk(true.term)):  # a boundary may be rounded too
            ends = [side for part in walk(true.term) if isinstance(part, Chain) for side in part.terms]
            if any(judge(variant).is_right for variant in variants(mine, partial(self.rounded_ends, ends))):
                return Verdict("rounded")
        return found

    def rounded_ends(self, ends: Sequence[Term], part: Term) -> list[Term]:
        negative = isinstance(part, Op) and part.head == "neg"
        half, shown = margin(part.children[0] if negative else part), self.claims.constant(part)
        return [
            end
            for end in ends
            if half and (value := self.claims.constant(end)) is not None and rounds(shown, half, value)
        ]

    def diagnosed(self, found: Verdict) -> Verdict:
        """A wrong answer, with every known slip that gives it."""
        if found.verdict != "wrong" or not found.read:
            return found
        return replace(found, mistakes=self.mistakes(found.read[0]))

    def mistakes(self, term: Term) -> tuple[str, ...]:
        named = [
            name
            for name, replay in replays(self.problem, self.find)
            if attempt(partial(self.against, term, replay), 2).is_right
        ]
        digits = term.args[0] if isinstance(term, Op) and term.head == "neg" else term
        if isinstance(digits, Number) and digits.text and isinstance(self.value, Expr) and self.value.is_number:
            shown, true = Rational(*digits.value.as_integer_ratio()), self.value if digits is term else -self.value
            half = margin(digits, fewest=1) or Rational(1, 2)
            if shown and rounds(shown, half, true):
                named += ["too-few-digits"] * (not margin(digits))
            elif shown and not digits.text.isdigit() and rounds(shown + half, half, true):
                named.append("truncated")
        return tuple(dict.fromkeys(named))


def _unlabelled(part: Term) -> tuple[str, Term]:
    match part:
        case Chain((Name(name), *rest), (_, *links)) if name.startswith(_NAMING):
            return name.removeprefix(_NAMING), Chain(tuple(rest), tuple(links)) if links else rest[0]
        case Op("and" | "or" as head, (first, *rest)):
            label, first = _unlabelled(first)
            return label, op(head, first, *rest)
    return "", part
