"""Mathematics as students write it. Text that has several honest readings is read in each."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import ClassVar

from symbayes.errors import BadInput
from symbayes.notation.reader import Reader
from symbayes.notation.spellings import CALLS, FAMILIES, GREEK, UNBRACKETED, Level
from symbayes.notation.term import Chain, Name, Number, Op, Term, call, op
from symbayes.notation.tokens import CLOSERS, DIFFERENTIAL, NAMES, OPENERS, Token

ELSEWHERE = Number(Fraction(0))  # the value of `a if c` where c fails
LIKELIHOODS = {"L": "likelihood", "l": "loglikelihood", "ℓ": "loglikelihood"}
# Names that are functions only where the problem has no use for them. In `_PAIRS`, only with two arguments or more.
_SHORT = {
    "V": "Var",
    "var": "Var",
    "sd": "SD",
    "cov": "Cov",
    "Corr": "Cor",
    "Prob": "P",
    "f": "density",
    "p": "density",
}
_SHORT |= {"Exp": "Exponential", "Poi": "Poisson", "Pois": "Poisson", "Po": "Poisson", "Geom": "Geometric"}
_SHORT |= {"Ber": "Bernoulli", "Bern": "Bernoulli", "Dir": "Dirichlet"} | {name.lower(): name for name in FAMILIES}
_PAIRS = {"N": "Normal", "U": "Uniform", "Unif": "Uniform", "Bin": "Binomial", "Be": "Beta", "beta": "Beta"}
_PAIRS |= {"Ga": "Gamma", "Gamma": "Gamma", "gamma": "Gamma", "IG": "InverseGamma", "InvGamma": "InverseGamma"}
_PAIRS |= dict.fromkeys(("choose", "comb", "nCr", "binom", "binomial"), "binomial") | {"NB": "NegativeBinomial"}
WORDS = {*CALLS, *GREEK, *_SHORT, *_PAIRS, "pi", "e", "inf", "const", "true", "false", "lim"}


@dataclass(frozen=True)
class Vocabulary:
    """The names that a problem gives a meaning. `letters` can be run together, and `lists` take an index."""

    names: Collection[str]
    letters: Collection[str]
    lists: Collection[str]
    estimates: bool

    def knows(self, word: str) -> bool:
        stem = re.sub(r"(bar|hat)?(_\w*|\d*)$", "", word, count=1)
        return word in self.names or word in WORDS or stem in self.names or stem in WORDS or _is_letter(stem)

    def split(self, word: str) -> list[str] | None:
        """np as n and p, and ln2 as ln and 2."""
        if not word or len(word) > 40:
            return None if word else []
        for end in range(len(word), 0, -1):
            first = word[:end]
            is_part = first in self.letters or first in (*UNBRACKETED, "sqrt", "e", "pi") or first.isdigit()
            is_element = re.fullmatch(r"(.+?)(_\w|bar)", first)
            if is_part or (is_element and is_element[1] in self.lists):
                return None if (rest := self.split(word[end:])) is None else [first, *rest]
        return None


def _is_letter(word: str) -> bool:
    return len(word) == 1 and word.isascii()


def readers(tokens: list[Token], vocabulary: Vocabulary) -> Iterator[WorkReader]:
    """A reader for each way to settle the doubts: what the comma in 1,234 is, and whether 1/2n holds `tight`.

    The caller reads with one before it takes the next.
    """
    has_comma = any(_is_number_comma(tokens, at) for at in range(len(tokens)))
    for comma in ("list", "decimal", "thousands") if has_comma else ("list",):
        prepared = list(_spelled_out(_with_numbers(tokens, comma), vocabulary))
        yield (reader := WorkReader(prepared.copy(), vocabulary, tight=False))
        if reader.doubted:
            yield WorkReader(prepared, vocabulary, tight=True)


def _is_number_comma(tokens: list[Token], at: int) -> bool:
    if tokens[at].kind != "," or tokens[at].spaced or not at:
        return False
    return tokens[at - 1].text.isdigit() and tokens[at + 1].kind == "number" and not tokens[at + 1].spaced


def _with_numbers(tokens: list[Token], comma: str) -> list[Token]:
    """Commas inside numbers are taken in, but not those that part the arguments of C(4,2) or the items of [1,2]."""
    found: list[Token] = []
    parting, cursor, skip = [comma == "list"], Reader(tokens), False
    for at, token in enumerate(tokens):
        if token.kind in OPENERS:
            before = tokens[at - 1].text if at else ""
            takes_several = token.kind == "[" or before in (*FAMILIES, *_PAIRS, "C", "B", "in", "∈", "min", "max")
            spaced = any(t.kind == ";" or t.spaced for t in tokens[at + 2 : at + 12] if t.kind in (";", "number"))
            parting.append(comma == "list" or (takes_several and not (spaced and cursor.inside(at)[","] > 1)))
        elif token.kind in CLOSERS and len(parting) > 1:
            parting.pop()
        if not skip and not parting[-1] and _is_number_comma(tokens, at):
            left, right = found[-1].text, tokens[at + 1].text
            if comma == "decimal" and left.isdigit() and "." not in right:
                found[-1], skip = found[-1]._replace(text=f"{left}.{right}"), True
                continue
            if (
                comma == "thousands"
                and re.fullmatch(r"[1-9]\d?\d?,\d{3}(\.\d+)?", f"{tokens[at - 1].text.lstrip('0') or 1},{right}")
                and int(left[0])
            ):
                found[-1], skip = found[-1]._replace(text=left + right), True
                continue
        found += [] if skip else [token]
        skip = False
    return found


def _spelled_out(tokens: list[Token], vocabulary: Vocabulary) -> Iterator[Token]:
    """Letters that were run together come apart, and signs in an event's place get their meaning."""
    for before, token, after in zip([tokens[-1], *tokens], tokens, [*tokens[1:], tokens[-1]], strict=False):
        word, opens = token.text, before.kind in ("(", "|", "∣", ",", "and", "or")
        if token.kind in ("+", "-") and opens and after.kind in (")", "|", "∣", ",", "and", "or"):
            yield token._replace(kind="quoted", text=token.kind)
        elif token.kind in ("~", "!") and opens and after.kind in NAMES:
            yield token._replace(kind="not")
        elif token.kind not in ("name", "letter") or word in vocabulary.names or word in WORDS:
            yield token
        elif (numbered := re.sub(r"(?<=[^\d_])(\d+)$", r"_\1", word)) in vocabulary.names or (
            numbered != word and numbered.partition("_")[0] in vocabulary.lists
        ):
            yield token._replace(kind="name", text=numbered)
        elif not DIFFERENTIAL.fullmatch(word) or "d" in vocabulary.names:
            for at, part in enumerate(vocabulary.split(word) or [word]):
                kind = "number" if part.isdigit() else token.kind
                yield Token(kind, part, token.place, token.spaced and not at)
        else:
            yield token


class WorkReader(Reader):
    factors = Reader.factors | {"{", "["}
    constructs: ClassVar = Reader.constructs | {r"\bar": lambda self, accent: self.accented(accent)}

    def __init__(self, tokens: list[Token], vocabulary: Vocabulary, tight: bool) -> None:
        super().__init__(tokens, (), vocabulary.lists)
        self.vocabulary, self.tight, self.doubted = vocabulary, tight, False

    def claims(self) -> list[Term]:
        """Whatever commas and semicolons part."""
        found = [self.shallow(self.expression())]
        while self.accept(",") or self.accept(";"):
            found.append(self.shallow(self.expression()))
        if self.token.kind != "end":
            raise self.unexpected()
        return found

    def binding(self) -> int:
        if self.token.kind == "[" and not self.at_index():
            return Level.PRODUCT
        return Level.IF if self.token.kind == "for" and self.peek(2).kind != "in" else super().binding()

    def at_index(self) -> bool:
        before = self.peek(-1)
        is_whole = self.peek().kind == "number" and self.peek(2).kind == "]" and before.kind in (")", "]")
        return not self.token.spaced and (before.text in self.lists or is_whole or before.kind == "]")

    def infix(self, left: Term, level: int) -> Term:
        """`y = a if c else b` is about y, and the `else` may be a comma, or missing."""
        if level != Level.IF:
            return super().infix(left, level)
        self.take()
        condition = self.expression(Level.OR)
        goes_on = self.token.kind in (",", ";") and any(token.kind in ("if", "for") for token in self.tokens[self.at :])
        other = self.take() and self.expression() if goes_on or self.token.kind == "else" else ELSEWHERE
        if not isinstance(left, Chain) or left.links[-1] not in "=≈∝":
            return Op("if", (left, condition, other))
        rest = other if isinstance(other, Chain) else Chain((other,), ())
        chosen = Op("if", (left.terms[-1], condition, rest.terms[0]))
        return Chain((*left.terms[:-1], chosen, *rest.terms[1:]), left.links + rest.links)

    def ambiguous(self, head: str, left: Term, right: Term) -> Term:
        """A gap before Σ, a function or a fraction, or after a bracket, ends a denominator: 1/n Σxᵢ."""
        token = self.token
        apart = token.kind in self.constructs or token.text in UNBRACKETED or self.peek(-1).kind == ")"
        if not (token.spaced and apart) and token.kind not in ("Σ", "Π", "∫"):
            self.doubted = True
            while self.tight and self.juxtaposed():
                right = op("*", right, self.expression(Level.POWER))
        return op(head, left, right)

    def juxtaposed(self) -> bool:
        return super().juxtaposed() or (self.token.kind == "number" and self.peek(-1).kind in ("!", ")", "}"))

    def adjacent(self, left: Term, right: Term) -> list[Term]:
        try:
            return super().adjacent(left, right)
        except BadInput:
            if self.peek(-1).kind == "}" and not _is_proper(right):  # 2\frac{3}{2} is no mixed number
                return [left, right]
            self.doubted = True
            mixed = op("+", left, op("neg", right) if isinstance(left, Op) else right)
            return [left, right] if self.tight else [mixed]

    def number(self, token: Token) -> Term:
        """4.7 × 10^-2 is one decimal, and so is 2 1/2 one number."""
        term = super().number(token)
        ahead = " ".join(
            self.peek(at).kind if self.peek(at).kind != "number" else self.peek(at).text for at in range(8)
        )
        if self.peek(-2).kind in ("^", "_", "/") or "e" in token.text.lower():
            return term
        if match := re.match(r"\* 10 \^ (?:(- )?(\d+)|[({] (- )?(\d+) [)}])(?! \^| !|\.|\d)", ahead):
            for _ in match[0].split():
                self.take()
            sign, power = match[1] or match[3] or "", match[2] or match[4]
            return super().number(token._replace(text=f"{token.text}e{sign.strip()}{power}"))
        if token.text.isdigit() and (match := re.match(r"(\d+) / (\d+) (?![*/^!])", ahead)):
            top, _, bottom = self.operand(), self.take(), self.operand()
            return op("+", term, op("/", top, bottom))
        return term

    def brackets(self, opener: Token) -> Term:
        """Square brackets and braces around one thing only group it."""
        is_collection = self.at > 1 and self.peek(-2).kind == "in"
        match term := super().brackets(opener):
            case Op("list" | "set", (only,)) if not is_collection:
                return only
        return term

    def accented(self, accent: Token) -> Term:
        """A bar over a compound event negates it."""
        if accent.kind == r"\bar" and self.token.kind == "{" and {"and", "or"} & self.inside(self.at).keys():
            return op("not", self.group())
        return super().accented(accent)

    def subscripted(self, base: Term, index: Term) -> Term:
        """Under a Σ without limits, any letter is the index."""
        if isinstance(base, Name) and isinstance(index, Name) and index.name not in self.indices:
            if base.name in self.lists and index.name not in self.vocabulary.names:
                return replace(base, element=True)
        return super().subscripted(base, index)

    def named(self, token: Token) -> Term:
        name = token.text
        if token.kind == "name" and re.fullmatch(r"log(_\w*|2|10)", name + "_" * (self.token.kind == "_")):
            written = name[3:].lstrip("_") or self.take().kind
            base = (
                self.script() if written == "_" else Number(Fraction(written)) if written.isdigit() else Name(written)
            )
            return op("/", self.named(token._replace(text="log")), call("log", base))
        if token.kind == "name" and name == "sqrt" and self.token.kind != "(":
            return call("sqrt", self.expression(Level.POSTFIX))
        if self.token.kind in ("[", "{") and (name in CALLS or name == "V") and name not in self.vocabulary.names:
            closer = self.at + self.extent()
            self.tokens[closer] = self.tokens[closer]._replace(kind=")" if self.tokens[closer].kind != "end" else "end")
            self.token = self.tokens[self.at] = self.token._replace(kind="(")
        return super().named(token)

    def extent(self) -> int:
        """How far ahead the bracket that opens here closes."""
        depth = 0
        for ahead, token in enumerate(self.tokens[self.at :]):
            depth += (token.kind in OPENERS) - (token.kind in CLOSERS)
            if depth == 0:
                return ahead
        return ahead

    def function(self, token: Token) -> str | None:
        name, vocabulary, inside = token.text, self.vocabulary, self.inside(self.at)
        is_own, given = name in vocabulary.letters, self.has_given(self.at)
        if name in _PAIRS and inside[","]:
            return _PAIRS[name]
        if name == "Gamma" or (name == "gamma" and token.kind == "name" and not is_own):
            return "gamma"
        if name == "gamma" and token.kind == "name":
            self.doubted = True
            return "gamma" if self.tight else None
        if name in LIKELIHOODS and vocabulary.estimates and (given or not is_own):
            return LIKELIHOODS[name]
        is_variable = self.extent() == 2 and self.peek().text in vocabulary.names and self.peek().kind in NAMES
        if re.fullmatch(r"[fp]_\w+|f|pi", name) and (given or not is_own and (name != "pi" or is_variable)):
            return "density"
        if name in _SHORT and not is_own:
            return _SHORT[name]
        if is_own and name in ("E", "P") and not (given or is_variable or inside["="]):
            return None
        return super().function(token)


def _is_proper(fraction: Term) -> bool:
    top, bottom = fraction.children
    return isinstance(top, Number) and isinstance(bottom, Number) and top.value < bottom.value
