"""A generated problem: its text, and what the generator knows of its names."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

NAME = re.compile(r"(?<![\w\\])[^\W\d]\w*")


@dataclass(frozen=True)
class Problem:
    """Statements and one question. Each of the `points` gives a value to every name that the answer may mention."""

    statements: tuple[str, ...]
    question: str
    at: Mapping[str, str]
    points: tuple[Mapping[str, str], ...]
    names: tuple[str, ...]  # all that the generator chose
    labels: frozenset[str]
    constants: frozenset[str]  # the symbols that the question does not vary, so a number may stand in their place

    @property
    def text(self) -> str:
        at = f" at {', '.join(f'{name} = {value}' for name, value in self.at.items())}" if self.at else ""
        return "\n".join([*self.statements, f"find {self.question}{at}"]) + "\n"


def replace_names(text: str, replacements: Mapping[str, str]) -> str:
    return NAME.sub(lambda name: replacements.get(name[0], name[0]), text)


def bracketed(text: str) -> str:
    """The text, fit to be an operand of any operator."""
    is_atom = re.fullmatch(r"[\w.]+(\[[^][]*\]|\((?:[^()]|\([^()]*\))*\))?", text)
    return text if is_atom else f"({text})"


def listed(items) -> str:
    return f"[{', '.join(map(str, items))}]"


def table(keys, values) -> str:
    return "{" + ", ".join(f"{key}: {value}" for key, value in zip(keys, values, strict=True)) + "}"
