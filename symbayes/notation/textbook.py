"""What the Unicode and LaTeX spellings share: products without a sign, Σ, ∫, ∂, log θ, x̄ and L(θ)."""

import re
from abc import ABC, abstractmethod
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

from symbayes.notation.printer import Printer, Shown, has_fraction
from symbayes.notation.spellings import CALLS, GREEK, UNBRACKETED, Level
from symbayes.notation.term import Call, Chain, Name, Number, Op, Term, names, walk
from symbayes.notation.tokens import DIFFERENTIAL

_PARTS = re.compile(rf"({'|'.join(GREEK)}|[a-zA-Z])(bar)?(?:_([a-zA-Z][a-zA-Z0-9]*|[0-9]+))?")
_SHORT_NAMES = {"density": "p", "likelihood": "L", "loglikelihood": "ℓ", "gamma": "Γ", "Phi": "Φ", "binomial": "C"}
_SHORT_NAMES |= {"Phiinv": "Φ⁻¹"}


def parts(term: Term) -> tuple[str, bool, str] | None:
    """A name that is set as one letter: the letter, whether it has a bar, and its subscript."""
    found = isinstance(term, Name) and not term.quoted and _PARTS.fullmatch(term.name)
    return (found[1], bool(found[2]), found[3] or "") if found else None


class Textbook(Printer, ABC):
    def __init__(self, whole: Term) -> None:
        self.whole = whole

    @cached_property
    def e_is_free(self) -> bool:
        """Whether exp may be written as a power of e: the term has no e that could be a symbol."""
        return "e" not in names(self.whole)

    @abstractmethod
    def limits(self, sign: str, below: str, above: str = "") -> str:
        """Σ, Π, ∫ or lim, with what stands below and above it."""

    @abstractmethod
    def partial(self, order: int, variable: str) -> str:
        """∂/∂θ."""

    @abstractmethod
    def gap(self, left: Term, right: Term, before: str, after: str) -> str:
        """The space between two factors that need no dot."""

    def small(self, term: Term) -> str:
        """The term as an exponent or a limit."""
        return self.show(term).text

    def product(self, term: Op) -> Shown:
        shown = self.factors(term.args)
        text = [shown[0].text]
        for (left, before), (right, after) in pairwise(zip(term.args, shown, strict=True)):
            dotted = term.dotted or self.needs_dot(left, right, before.text, after.text)
            text += [f" {self.sign('*')} " if dotted else self.gap(left, right, before.text, after.text), after.text]
        return Shown("".join(text), Level.PRODUCT, shown[-1].open)

    def needs_dot(self, left: Term, right: Term, before: str, after: str) -> bool:
        last, first = _edge(left, -1), _edge(right, 0)
        if after[0].isdigit() or after[0] in ".[{|" or after.startswith((r"\{", r"\left[", r"\left\{")):
            return True
        if before.endswith("%") or self.ends_in_slash(left) or (has_fraction(right) and not self.stands_apart(left)):
            return True
        if Op("...", ()) in (last, first):
            return True
        match last:
            case Op("^", (_, end)) | Call("exp" | "sqrt", (end,)):
                last = end
        if any(isinstance(side, Name) and side.name in (*UNBRACKETED, "at") for side in (last, first)):
            return True
        if not after.startswith(("(", r"\left(")):
            return False
        if isinstance(last, Name):  # it must not look like a function
            return last.name in CALLS or any(map(_has_commas_or_links, walk(right)))
        return isinstance(last, Op) and last.head in ("prime", "hat")

    def ends_in_slash(self, term: Term) -> bool:
        """a/b c has two readings."""
        last = _edge(term, -1)
        return isinstance(last, Op) and last.head == "/"

    def stands_apart(self, left: Term) -> bool:
        """Whether a fraction can follow this factor without a dot."""
        return False

    def closed(self, level: int, term: Term) -> Shown:
        if isinstance(term, Call) and term.name in UNBRACKETED and term.name != "exp":
            return self.applied(term)
        return super().closed(level, term)

    def function(self, name: str) -> str:
        return _SHORT_NAMES.get(name, name)

    def applied(self, term: Call, primes: str = "") -> Shown:
        return super().applied(replace(term, given=()) if term.name.endswith("likelihood") else term, primes)

    def call(self, term: Call) -> Shown:
        has_extras = term.options or (term.given and term.name not in ("P", "density"))
        return (None if has_extras else self.special(term)) or self.applied(term)

    def special(self, term: Call) -> Shown | None:
        """The book's own notation for this call, if it has one."""
        match term.name, term.args:
            case "factorial", (n,):
                return Shown(self.closed(Level.ATOM, n).text + "!", Level.POSTFIX)
            case ("abs" | "floor" | "ceil") as name, (x,):
                return Shown(self.brackets(self.at(Level.SUM, x), {"abs": "||", "floor": "⌊⌋", "ceil": "⌈⌉"}[name]))
            case "exp", (x,) if _is_short(x) and self.e_is_free:
                return self.power(Name("e"), x)
            case "mean", (Name(name) as x,) if parts(x) == (name, False, ""):
                return self.name(Name(name + "bar"))
            case ("sum" | "prod") as name, (body,):
                return self.big_operator("Σ" if name == "sum" else "Π", body)
            case ("max" | "min") as name, (Name(element=True) as x,):
                return Shown(f"{self.function(name)} {self.name(x).text}", Level.UNARY, open=True)
            case ("log" | "sin" | "cos" | "tan") as name, (x,) if _is_simple(x):
                return Shown(f"{self.function(name)} {self.show(x).text}", Level.UNARY, open=True)
            case "integral", (body, Op("in", (Name() as t, Op("()" | "[]" | "(]" | "[)", (low, high))))):
                return self.integral(body, t, low, high)
            case "diff", (body, Name() as t):
                order = 1
                while order < 9 and isinstance(body, Call) and body.name == "diff" and body.args[1:] == (t,):
                    order, body = order + 1, body.args[0]
                return self.prefixed(self.partial(order, self.name(t).text) + " ", body) if parts(t) else None
            case "limit", (body, Op("->") as approach):
                return self.prefixed(self.limits("lim", self.show(approach).text), body)
        return None

    def prefixed(self, operator: str, body: Term) -> Shown:
        """An operator that governs the whole product after it."""
        shown = self.unsigned(self.raised(Level.PRODUCT, self.show(body)))
        return Shown(operator + shown.text, Level.POWER if shown.level > Level.PRODUCT else Level.PRODUCT, open=True)

    def big_operator(self, sign: str, body: Term) -> Shown | None:
        match body:
            case Op("for", (item, index, Op("..", (low, high)))):
                below = f"{self.show(index).text}={self.at(Level.SUM, low)}"
                return self.prefixed(self.limits(sign, below, self.small(high)), item)
            case Op("for", (item, index, over)):
                below = f"{self.show(index).text} {self.sign('in')} {self.at(Level.RANGE, over)}"
                return self.prefixed(self.limits(sign, below), item)
            case Name():
                body = replace(body, element=True)
            case Op("/", (_, Call("sum" | "prod"))):  # unbracketed, this is a ratio of two sums
                return None
        if any(isinstance(part, Name) and part.element for part in walk(body)):
            return self.prefixed(self.limits(sign, ""), body)
        return None

    def integral(self, body: Term, t: Name, low: Term, high: Term) -> Shown | None:
        letter = parts(t)
        if (letter and letter[1]) or any(DIFFERENTIAL.fullmatch(name) for name in names(body)):
            return None
        sign = self.limits("∫", self.small(low), self.small(high))
        variable = self.name(t).text
        if not letter and variable[0].isalpha():  # a bare word would run into the d
            variable = f'"{t.name}"'
        text = f"{sign}{self.at(Level.PRODUCT, body)}{self.sign(' ')}d{variable}"
        return Shown(text, Level.PRODUCT, open=True)


def _edge(term: Term, end: int) -> Term:
    """The first or last factor of a product."""
    while isinstance(term, Op) and term.head in ("*", "neg"):
        term = term.args[end]
    return term


def _has_commas_or_links(term: Term) -> bool:
    return isinstance(term, Chain) or (isinstance(term, Op) and term.head in ("tuple", "()", "(]"))


def _is_short(exponent: Term) -> bool:
    """e^(−λx) reads well, but a Gaussian's exponent wants exp."""
    pieces = list(walk(exponent))
    return len(pieces) <= 7 and not any(isinstance(part, Call) for part in pieces)


def _is_simple(argument: Term) -> bool:
    """log θ, log 2 and log p(θ | x) need no brackets."""
    match argument:
        case Name(name):
            return name not in UNBRACKETED and name != "at"
        case Number(_, text):
            return argument.value.denominator == 1 and (text or "0").isdigit()
        case Call(name):
            return name in ("P", "density", "likelihood", "gamma", "B")
    return isinstance(argument, Op) and argument.head == "index" and isinstance(argument.args[0], Name)
