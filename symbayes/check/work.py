"""A worked solution, line by line."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from symbayes.check.answers import LONGEST, Question, check_text
from symbayes.check.claims import EQUATIONS, Claims
from symbayes.check.compare import shown_value
from symbayes.check.meaning import meant
from symbayes.check.problem import Problem, is_question
from symbayes.check.prose import formulas
from symbayes.check.reading import ELSEWHERE, WorkReader, readers
from symbayes.check.verdict import Verdict, agreed, attempt, worst
from symbayes.errors import CannotDerive
from symbayes.notation.statement import Find
from symbayes.notation.term import Call, Chain, Name, Op, Term, call, conjuncts, names, substitute
from symbayes.notation.tokens import clean, tokens
from symbayes.wording import Message

ABOVE = Name("the line above")
_LINK = r"(?:[=≈∝]|\\approx|\\propto)"
_SIGN = re.compile(r"[=≈∝<>≤≥≠~∼]|\\(?:approx|propto|sim|[lgn]eq?|[lg]t)\b")
_LABEL = re.compile(r"\W*?(?:\\text(?:bf)?\{)?\(?([\w-]+)\)?\**\s*:[*}]*(?!=)(.*)", re.DOTALL)
_SUPPOSING = re.compile(r"^\W*(?:if|when|where|for|case|suppose|assume|on)\b|경우|때|라면", re.IGNORECASE)


@dataclass(frozen=True)
class Report:
    """The verdict on each answer by its label, and on each line of claims by its number."""

    answers: dict[str, Verdict]
    lines: dict[int, Verdict]

    def hints(self) -> Report:
        answers = {label: found.hint() for label, found in self.answers.items()}
        return Report(answers, {line: found.hint() for line, found in self.lines.items()})


def check_work(problem: Problem, text: str) -> Report:
    work, lines = Work(problem), {}
    for number, line in enumerate(clean(text).split("\n"), 1):
        if found := work.line(line):
            lines[number] = found
    return Report({label: work.answer(label) for label in problem.finds}, lines)


class Work:
    def __init__(self, problem: Problem) -> None:
        self.problem, self.claims = problem, Claims(problem)
        self.stated: dict[str, Verdict] = {}
        self.chains: list[Chain] = []
        self.so_far = Verdict("exact")  # on the last chain
        self.pending = ""  # the sign that the line above ended with
        for find in problem.model.finds:
            problem.derivation(find)

    def line(self, text: str) -> Verdict | None:
        """The verdict on a line, unless it is an answer, or claims nothing."""
        if (match := _LABEL.fullmatch(text)) and (label := self.label(match[1])):
            find = self.problem.finds[label]
            self.stated[label] = check_text(self.problem, find, match[2], self.problem.seconds, self.claims)
            return None
        if not text.strip():
            self.claims.suppositions = []
        found = attempt(partial(self.sentence, text), self.problem.seconds)
        return None if found.verdict == "missing" else found

    def label(self, word: str) -> str | None:
        labels = self.problem.finds
        alike = [
            label
            for label in labels
            if word.casefold() in (label.casefold(), *["answer", "답", "정답"] * (len(labels) == 1))
        ]
        return word if word in labels else alike[0] if len(alike) == 1 else None

    def sentence(self, text: str) -> Verdict:
        if len(text) > LONGEST:
            raise CannotDerive("check.too-large")
        stretches, words = formulas(text, self.claims.vocabulary)
        found, before = [], self.claims.suppositions
        for at, stretch in enumerate(stretches):
            if words and (at or not re.match(rf"[\s$&]*{_LINK}", text)):  # in "prior = 0.3", nothing goes on
                stretch = re.sub(rf"^{_LINK}", "", stretch)
            stretch, self.pending = self.pending * (not re.match(_LINK, stretch)) + stretch, ""
            if end := re.search(rf"{_LINK}$", stretch):
                stretch, self.pending = stretch[: end.start()], "" if words else end[0] + " "
            if re.search(r"\w", stretch) and (not words or _SIGN.search(stretch)):
                found.append(attempt(partial(self.stretch, stretch, not at and bool(_SUPPOSING.search(text)))))
        if found := [each for each in found if each.verdict != "missing"]:
            self.claims.suppositions = before
        return worst(found) if found else Verdict("missing")

    def stretch(self, text: str, supposes: bool) -> Verdict:
        found = tokens(text)
        if found[0].kind in EQUATIONS:
            found = [found[0]._replace(kind="quoted", text=ABOVE.name), *found] if self.chains else found[1:]
        readings = [attempt(partial(_read, reader)) for reader in readers(found, self.claims.vocabulary)]
        if len({each.read for each in readings if each.read}) > 1:
            readings = [
                replace(self.trial(each.read), read=each.read, fits=each.fits) for each in readings if each.read
            ]
        if not (reading := agreed(readings)).read:
            return reading if _SIGN.search(text) else Verdict("missing")
        claims = list(reading.read)
        if supposes and self.is_range(claims[0], *EQUATIONS):
            self.claims.suppositions = [claims.pop(0)]
        elif len(claims) > 1 and _is_equation(claims[-2]) and self.is_range(claims[-1]):
            self.claims.suppositions = [*self.claims.suppositions, claims.pop()]
        verdicts = [verdict for claim in claims if (verdict := self.claim(claim))]
        return worst(verdicts) if verdicts else Verdict("missing")

    def trial(self, claims: Sequence[Term]) -> Verdict:
        judged = (partial(self.claims.judge, self.continued(claim)) for claim in claims if _is_claim(claim))
        return worst([Verdict("exact"), *map(attempt, judged)])

    def is_range(self, term: Term, *links: str) -> bool:
        """0 < x < 1 says where something holds. ℓ''(p) < 0 says that something is so."""
        is_plain = not _is_equation(term) or (
            isinstance(term, Chain) and len(term.links) == 1 and term.links[0] in links
        )
        return _is_claim(term) and is_plain and not self.problem.asks(meant(self.claims.plain(term), self.problem))

    def continued(self, claim: Term) -> Term:
        return substitute(claim, {ABOVE.name: self.chains[-1].terms[-1]}) if self.chains else claim

    def claim(self, claim: Term) -> Verdict | None:
        if not _is_claim(claim):
            self.chains.append(Chain((claim,), ()))
            self.so_far = Verdict("exact")
            return None
        if not isinstance(claim, Chain) or not _is_equation(claim):
            found = self.claims.judge(claim)
            self.claims.learn(claim, found.verdict)
            return found
        if isinstance(last := claim.terms[-1], Op) and last.head == "if" and last.args[2] is ELSEWHERE:
            self.claims.suppositions = [*self.claims.suppositions, last.args[1]]
            claim = Chain((*claim.terms[:-1], last.args[0]), claim.links)
        above = self.chains.pop() if claim.terms[0] == ABOVE else Chain(claim.terms[:1], ())
        whole = Chain(above.terms + claim.terms[1:], above.links + claim.links)
        self.chains.append(whole)
        self.so_far = self.so_far if above.links else Verdict("exact")
        start = len(above.links)
        if start == 0 and self.claims.defines(whole):
            start = 1
        if start == len(whole.links):
            return None
        found = self.claims.judge(whole, start)
        if found.is_right and self.so_far.verdict in ("rounded", "follows", "wrong"):
            found = Verdict("rounded" if self.so_far.is_right else "follows")
        self.so_far = worst([self.so_far, found])
        found = self.explained(found, whole)
        self.claims.learn(whole, self.so_far.verdict)
        return found

    def explained(self, found: Verdict, whole: Chain) -> Verdict:
        """A false chain about a question, with the slips that lead to it and what is true there."""
        head = meant(self.claims.plain(whole.terms[0]), self.problem) if found.verdict == "wrong" else None
        if not isinstance(head, Call) or not is_question(head) or self.problem.derivation(Find(head)).error:
            return found
        question = Question(self.problem, Find(head), self.claims)
        mistakes = question.mistakes(whole.terms[-1])
        if head.name == "P" and "evidence-assumed-independent" in mistakes and len(events := conjuncts(*head.args)) > 1:
            found = replace(found, reasons=(*found.reasons, *self.independence(events, head.given)))
        truth = Message("check.true-value", question=head, value=shown_value(question.value))
        return replace(found, mistakes=mistakes, corrections=(*found.corrections, truth))

    def independence(self, events: tuple[Term, ...], given: tuple[Term, ...]) -> Iterator[Message]:
        """What the events would be independent given."""
        model = self.problem.model
        for name in sorted({*model.events, *model.clauses} - {*names(*events, *given), *self.problem.lengths})[:8]:
            if self.problem.derivation(Find(call("independent", *events, given=(*given, Name(name))))).value is True:
                yield Message("check.independent-given", events=events, given=Name(name))
                return

    def answer(self, label: str) -> Verdict:
        """What its own line says, or else the last chain that opens with the question."""
        find = self.problem.finds[label]
        found = self.stated.get(label, Verdict("missing"))
        if found.verdict == "missing" and not self.problem.derivation(find).error:
            question = Question(self.problem, find, self.claims)
            for chain in reversed(self.chains):
                if chain.links and "∝" not in chain.links and question.is_named_by(chain):
                    rest = Chain(chain.terms[1:], chain.links[1:]) if chain.links[1:] else chain.terms[1]
                    found = question.diagnosed(attempt(partial(question.chain, rest), self.problem.seconds))
                    break
        return found


def _read(reader: WorkReader) -> Verdict:
    """The claims in a stretch of mathematics. `x = 0,5` as two things, of which one claims nothing, does not fit."""
    claims = [
        part
        for claim in reader.claims()
        for part in (conjuncts(claim) if _is_equation(conjuncts(claim)[0]) else [claim])
    ]
    return Verdict("exact", read=tuple(claims), fits=len(claims) == 1 or all(map(_is_claim, claims)))


def _is_claim(term: Term) -> bool:
    if isinstance(term, Op) and term.head in ("and", "or", "not"):
        return all(map(_is_claim, term.args))
    return (
        isinstance(term, Chain)
        or getattr(term, "head", "") == "in"
        or getattr(term, "name", "") in ("all", "independent")
        and isinstance(term, Call)
    )


def _is_equation(term: Term) -> bool:
    return isinstance(term, Chain) and term.links[0] in EQUATIONS
