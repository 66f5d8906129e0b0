"""A problem being written: its choices, names, numbers and symbols."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple, TypeVar

from generated.problem import NAME, Problem, bracketed, listed

T = TypeVar("T")
POINTS = 4


class Kind(NamedTuple):
    """A kind of number. Each field but the assumption is a list of words."""

    usual: str
    edges: str
    symbols: str
    assumption: str = ""


KINDS = {
    "real": Kind("0 1 2 -1 1/2 -3/2 5 0.3", "100 -40", "mu m a b c delta"),
    "positive": Kind("1 2 3 1/2 4 3/2 0.25 5/2", "100 1/1000 0", "lambda theta b sigma tau v c", "{} > 0"),
    "shape": Kind("2 3 1 4 5 1/2 5/2", "1 2 30", "alpha beta a r nu", "{} > 0"),
    "probability": Kind("1/2 1/3 1/4 0.2 0.9 3/5 5%", "0 1 0.999", "p q theta rho", "0 < {} < 1"),
    "trials": Kind("3 2 4 5 6", "0 1 40", "n m r", "{} in 2..inf"),
    "length": Kind("3 2 4", "1 12", "n m", "{} in 2..inf"),
    "low": Kind("0 -1 -2", "0 -1000", "a c l", "{} <= 0"),
    "high": Kind("2 3 4 5", "2 1000", "b h theta", "{} >= 2"),
}
VARIABLES = "X Y Z W U V T S R K M G"
LABELS = ["red green blue", "sick well unsure", "rain sun snow", "fair bent trick", "cat dog bird", "흰색 검은색 회색"]


@dataclass(frozen=True)
class Quantity:
    """A random variable, an expression in some, or a law. `values` are a few that it can take."""

    text: str
    kind: str  # label, whole or real
    values: Sequence[str]
    within: str = "any"  # unit for 0 to 1, positive, natural for 0 and up, or any
    is_finite: bool = False  # whether it has only finitely many values

    def __str__(self) -> str:
        return self.text


class Draft:
    """Every choice comes from `below(n)`, a number from 0 to n - 1. The choice 0 is always the plainest."""

    def __init__(self, below: Callable[[int], int]) -> None:
        self.below = below
        self.statements: list[str] = []
        self.names: list[str] = []
        self.labels: set[str] = set()
        self.symbols: dict[str, str] = {}  # each symbol, and its kind
        self.varied: set[str] = set()  # the names that the question differentiates by, solves for, or binds
        self.samples: dict[str, list[str]] = {}  # each name that may be in the answer, and its value at each point
        self.lengths: dict[str, str] = {}  # of the symbolic lists
        self.at: dict[str, str] = {}
        self.symbolic = self.pick([0, 0, 25, 60])  # the percentage of numbers that are symbols

    def pick(self, options: Sequence[T]) -> T:
        return options[self.below(len(options))]

    def word(self, words: str) -> str:
        return self.pick(words.split())

    def chance(self, percent: int) -> bool:
        return self.below(100) >= 100 - percent

    def weighted(self, weights: dict[T, int]) -> T:
        return self.pick([option for option, weight in weights.items() for _ in range(weight)])

    def some(self, options: Sequence[T], count: int) -> list[T]:
        """That many different options, or all that there are."""
        left = list(options)
        return [left.pop(self.below(len(left))) for _ in range(min(count, len(left)))]

    def say(self, statement: str) -> None:
        self.statements.append(statement)

    def name(self, wanted: str = VARIABLES) -> str:
        """The first of these names that is not taken."""
        spare = [f"{name}_{number}" for number in range(1, 30) for name in wanted.split()]
        self.names.append(next(name for name in [*wanted.split(), *spare] if name not in self.names))
        return self.names[-1]

    def new_labels(self, count: int) -> list[str]:
        labels = [self.name(label) for label in self.pick(LABELS).split()[:count]]
        self.labels.update(labels)
        return labels

    def let(self, value: str, wanted: str) -> str:
        name = self.name(wanted)
        self.say(f"let {name} = {value}")
        return name

    def literal(self, kind: str) -> str:
        return self.word(KINDS[kind].edges if self.chance(4) else KINDS[kind].usual)

    def symbol(self, kind: str, wanted: str = "") -> str:
        name = self.name(wanted or KINDS[kind].symbols)
        self.symbols[name] = kind
        self.allow(name, KINDS[kind].usual.split())
        if KINDS[kind].assumption and self.chance(70):
            self.say(f"assume {KINDS[kind].assumption.format(name)}")
        return name

    def number(self, kind: str) -> str:
        """A numeral, a symbol that may be in use already, or a constant that a let names."""
        if self.chance(self.symbolic):
            alike = [name for name, its_kind in self.symbols.items() if its_kind == kind]
            return self.pick(alike) if alike and self.chance(25) else self.symbol(kind)
        if self.chance(6):
            return self.let(self.literal(kind), "c_0 d_0 g_0")
        return self.literal(kind)

    def formula(self, template: str, **operands: object) -> str:
        """The template with these operands, a positive number for {a}, and any number for {b}."""
        for letter, kind in (("a", "positive"), ("b", "real")):
            if "{" + letter + "}" in template:
                operands[letter] = self.number(kind)
        return template.format(**{letter: bracketed(str(operand)) for letter, operand in operands.items()})

    def masses(self, count: int) -> list[str]:
        """Probabilities that total 1."""
        if self.chance(self.symbolic):
            p = self.symbol("probability")
            return [p, f"1 - {p}"] if count == 2 else [*[f"{p}/{count - 1}"] * (count - 1), f"1 - {p}"]
        weights = [1 + self.below(5) for _ in range(count)]
        if self.chance(4):
            weights[-1] = 0
        return [str(Fraction(weight, sum(weights))) for weight in weights]

    def allow(self, name: str, values: Sequence[str], length: str = "") -> None:
        """The answer may mention this name, which takes such values. With a length, it is a list of them."""
        start = self.below(len(values))
        self.samples[name] = [values[(start + point) % len(values)] for point in range(POINTS)]
        if length:
            self.lengths[name] = length

    def point(self, number: int) -> dict[str, str]:
        point = {name: values[number] for name, values in self.samples.items()} | self.at
        for name in self.lengths.keys() - self.at.keys():
            size = int(point.get(self.lengths[name], self.lengths[name]))
            point[name] = listed(self.samples[name][(number + place) % POINTS] for place in range(size))
        return point

    def problem(self, question: str) -> Problem:
        mentioned = set(NAME.findall("\n".join([*self.statements, question])))
        return Problem(
            statements=tuple(self.statements),
            question=question,
            at=self.at,
            points=tuple(map(self.point, range(1 if self.at else POINTS))),
            names=tuple(self.names),
            labels=frozenset(self.labels),
            constants=frozenset(self.symbols.keys() & mentioned - self.varied),
        )
