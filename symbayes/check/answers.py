"""The verdict on one typed answer."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import filterfalse, permutations, product

from sympy import Expr, Rational

from symbayes.algebra.values import Between
from symbayes.check.claims import Claims, variants
from symbayes.check.compare import MISFIT, compare, compare_boundaries, margin, margins, rounds
from symbayes.check.densities import compare_laws, is_law
from symbayes.check.problem import Formula, Problem, is_condition, is_op, is_statement
from symbayes.check.reading import ELSEWHERE, EQUATIONS
from symbayes.check.settings import unknowns
from symbayes.check.slips import replays
from symbayes.check.typed import Part, read_answer
from symbayes.check.verdict import Verdict, agreed, attempt, best, worst
from symbayes.errors import BadInput
from symbayes.notation.statement import Find
from symbayes.notation.term import Call, Chain, Name, Number, Term, chain, joined, names, op, substitute, walk
from symbayes.wording import Message


def check_text(problem: Problem, find: Find, text: str, seconds: float, claims: Claims | None = None) -> Verdict:
    if not text.strip():
        return Verdict("missing")
    if error := problem.derivation(find).error:
        return Verdict("undecided", (Message("check.no-answer", reason=error.message),))
    question = cache(partial(Question, problem, find, claims or Claims(problem)))
    found = attempt(lambda: question().typed(text), seconds)
    return question().diagnosed(found) if found.verdict == "wrong" else found


def _is_one_equation(term: Term) -> bool:
    return isinstance(term, Chain) and term.links in (("=",), ("≈",))


class Question:
    def __init__(self, problem: Problem, find: Find, claims: Claims) -> None:
        self.problem, self.find, self.claims = problem, find, claims
        self.own = cache(self._own)
        self.value, self.true = problem.derivation(find).value, problem.answer(find)
        self.asked = problem.model.lets.get(getattr(find.question, "name", ""), find.question)
        self.name, first = getattr(self.asked, "name", ""), self.true.term
        while is_op(first, "if"):
            first = first.children[0]
        self.keys = [row.children[0] for row in first.children] if is_op(first, "table") else []
        kinds = {"truth": isinstance(self.value, bool), "label": isinstance(self.value, str), "law": is_law(first)}
        kinds |= {"region": is_condition(first), "list": is_op(first, "list"), "table": bool(self.keys)}
        self.kind = next((kind for kind, is_so in kinds.items() if is_so), "number")

    def typed(self, text: str) -> Verdict:
        readings = read_answer(text, self.kind, self.claims)
        return agreed([attempt(partial(self.parts, parts)) for parts in readings])

    def parts(self, parts: Sequence[Part]) -> Verdict:
        """Several values make one list or table."""
        if len(parts) == 1:
            return self.chain(parts[0].term)
        if self.kind not in ("list", "table", "law") and not isinstance(self.value, Between):
            raise BadInput("check.not-one-value")
        ends = [[self.forms(part.term)[end] for part in parts] for end in (0, -1)]
        found = best(self.form(self.gathered([part.label for part in parts], items)) for items in ends)
        return worst([found, *(self.fault(part.term) for part in parts)])

    def gathered(self, labels: Sequence[Sequence[str]], items: Sequence[Term]) -> Term:
        """Values are placed by their labels, if all but one at most has its own. One may mention another."""
        wanted = self.keys or unknowns(self.asked, self.problem)
        spelled = {getattr(key, "name", str(key)): key for key in wanted}
        keys = [next((spelled[word] for word in label if word in spelled), None) for label in labels]
        left = [key for key in wanted if key not in keys]
        placed = {key or left[0]: item for key, item in zip(keys, items, strict=True) if key or len(left) == 1}
        if len(placed) < len(items):
            return op("list", *items)
        if self.keys:
            return op("table", *(op(":", *row) for row in placed.items()))
        values = {str(key): item for key, item in placed.items()}
        return op("list", *(substitute(self.claims.plain(placed[key]), values) for key in wanted if key in placed))

    def chain(self, term: Term) -> Verdict:
        """Every link must hold, and the best form decides."""
        if is_op(term, "or") and self.kind == "number":  # 1/2 or 50%
            each = list(map(self.chain, term.children))
            return best(each) if worst(each).is_right else Verdict("unreadable", (Message("check.several"),))
        found = best(map(self.form, self.forms(term)))
        return worst([found, self.fault(term)]) if found.is_right else found

    def forms(self, term: Term) -> list[Term]:
        """The terms of a chain that state a value, last first."""
        terms = [term]
        if isinstance(term, Chain) and isinstance(self.value, Between) and len(term.links) == 2:
            terms = [op("list", *term.terms[:: 2 if "<" in term.links[0] else -2])]
        elif self.is_chain(term) and isinstance(term, Chain):
            terms = [each for link, each in zip(("=", *term.links), term.terms, strict=True) if link in EQUATIONS]
        terms = [each for each in terms if op("...") not in walk(each)]
        forms = [form for form in terms[::-1] if not self.problem.asks(self.claims.meant(form))]
        if not forms:
            raise BadInput("check.only-a-question")
        return forms

    def is_chain(self, term: Term) -> bool:
        return isinstance(term, Chain) and term.links[0] in EQUATIONS and self.kind != "region"

    def fault(self, term: Term) -> Verdict:
        """What is amiss with the links of a chain, if anything is."""
        if isinstance(term, Chain) and self.is_chain(term):
            found = self.claims.judge(Chain((self.asked, *term.terms), ("=", *term.links)), start=1)
            if not found.is_right:
                return replace(found, verdict=found.verdict.replace("follows", "wrong"), read=(term,))
        return Verdict("missing")

    def form(self, term: Term) -> Verdict:
        mine = self.own(term)
        strangers = [name for name in self.problem.free(mine) if name not in self.problem.vocabulary.names]
        if word := next(filterfalse(self.problem.vocabulary.knows, strangers), None):
            raise BadInput("check.unknown-word", name=word)
        found = replace(self.against(mine, self.true), read=(term,))
        if found.verdict == "wrong" and self.name == "decide" and attempt(partial(self.tied, mine)).is_right:
            return Verdict("exact", read=(term,))
        if found.verdict == "wrong" and strangers and self.kind == "number":
            return replace(found, reasons=(Message("check.undefined-name", name=Name(strangers[0])),))
        return found

    def _own(self, term: Term) -> Term:
        """As a formula in the true answer's names, where x may be written for X, and an interval for a condition."""
        problem, free = self.problem, self.problem.free(self.true.term)
        term = problem.formula(self.claims.meant(term)).term
        if self.kind == "region" and is_op(term, "list", "tuple", "(]", "[)") and len(term.children) == 2:
            ends = op({"list": "[]", "tuple": "()"}.get(head := getattr(term, "head", ""), head), *term.children)
            term = op("in", (*unknowns(self.asked, problem), Name(""))[0], ends)
        twins = {name.swapcase(): Name(name) for name in free if {name, name.swapcase()} & problem.model.random}
        return substitute(term, {name: twin for name, twin in twins.items() if name not in free} | dict(self.find.at))

    def against(self, mine: Term, true: Formula) -> Verdict:
        problem, name = self.problem, self.name
        is_mass = self.keys and name == "P" and set(problem.free(mine)) - set(problem.free(true.term))
        if is_law(true.term) or is_mass or (is_law(mine) and self.keys):
            return compare_laws(problem, mine, true.term, true.conditions, self.asked.children[:1])
        if is_law(mine):
            return MISFIT
        if name == "threshold" and is_statement(true.term) and _is_one_equation(mine):
            return compare_boundaries(problem, mine, true.term, true.conditions)
        mine = self.completed(mine)
        ties = name not in ("decide", "density")
        judge = partial(compare, problem, true=true.term, conditions=true.conditions, ties=ties, strict=True)
        if (found := judge(mine)).verdict != "wrong" or self.kind == "number":
            return found
        wanted = unknowns(self.asked, problem)
        is_unordered = name == "threshold" or (len(wanted) == 1 and str(wanted[0]) not in problem.lengths)
        if is_unordered and is_op(mine, "list", "set", "tuple") and len(mine.children) < 5:
            found = best([found, *(judge(op("list", *order)) for order in permutations(mine.children))])
        ends = [side for part in walk(true.term) if isinstance(part, Chain) for side in part.terms]
        if ends and any(judge(each).is_right for each in variants(mine, partial(self.rounded_ends, ends))):
            return Verdict("rounded")
        return found

    def completed(self, mine: Term) -> Term:
        """Of two actions, the other goes unsaid."""
        if not is_op(mine, "if") or mine.children[2] is not ELSEWHERE or is_op(self.true.term, "if"):
            return mine
        others = [key for key in self.keys if key != mine.children[0]]
        return op("if", *mine.children[:2], *others) if len(others) == 1 else mine.children[0]

    def tied(self, mine: Term) -> Verdict:
        """A decision is right if it always takes an action, and never one that another beats."""
        problem, asked = self.problem, self.asked
        risks = problem.risks(asked, asked.given) if isinstance(asked, Call) else {}

        def taking(rule: Term) -> dict[Term, Term]:
            if is_op(rule, "table"):
                return {row.children[0]: row.children[1] for row in rule.children}
            return {action: op("in", rule, op("set", action)) for action in risks}

        if not risks or not (taken := taking(self.completed(mine))).keys() <= risks.keys():
            return MISFIT
        pairs = product(taken, risks)
        sound = [op("or", op("not", taken[a]), chain(risks[a], "<=", risks[b])) for a, b in pairs if a != b]
        claim = problem.formula(self.claims.meant(joined("and", [joined("or", taken.values()), *sound])))
        always = op("or", Name("true"), *taking(self.true.term).values())  # it brings the true rule's boundaries
        conditions = [*self.true.conditions, *claim.conditions]
        return compare(problem, substitute(claim.term, dict(self.find.at)), always, conditions, ties=True)

    def rounded_ends(self, ends: Sequence[Term], part: Term) -> list[Term]:
        """The boundaries that a decimal in a condition is a rounding of."""
        shown, values = self.problem.constant(part), {end: self.problem.constant(end) for end in ends}
        half = margins(part).get(shown)
        return [end for end, value in values.items() if half and value is not None and rounds(shown, half, value)]

    def diagnosed(self, found: Verdict) -> Verdict:
        """A wrong answer, with every known slip that gives it."""
        if found.verdict != "wrong" or not found.read or self.is_chain(found.read[0]):
            return found
        named = attempt(lambda: replace(found, mistakes=self.mistakes(found.read[0])))
        return named if named.mistakes else found

    def mistakes(self, term: Term) -> tuple[str, ...]:
        slips = replays(self.problem, self.find, self.problem.constant(mine := self.own(term)))
        named = [name for name, replay in slips if attempt(partial(self.against, mine, replay)).is_right]
        if self.kind == "law" and not is_law(mine) and set(names(mine)) & set(names(*self.asked.children[:1])):
            named += ["not-normalised"] * Claims(self.problem).judge(chain(self.asked, "∝", mine)).is_right
        digits = term.children[0] if is_op(term, "neg") else term
        if isinstance(digits, Number) and digits.value and isinstance(self.value, Expr) and self.value.is_number:
            shown, true = Rational(digits.value), self.value if digits is term else -self.value
            half = margin(digits, fewest=1)
            if rounds(shown, half or Rational(1, 2), true):
                named += ["too-few-digits"] * (not margin(digits))
            elif half and rounds(shown + half, half, true):
                named.append("truncated")
        return tuple(dict.fromkeys(named))
