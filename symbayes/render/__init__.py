"""A derivation to a page."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from symbayes.derivation import Derivation


def render_derivation(derivation: Derivation, format: str = "text", lang: str = "en", detail: str = "brief") -> str:
    lines = [f"{derivation.question} = {derivation.answer}"]
    for step in derivation.steps:
        lines += [step.reason.text(lang), *(f"    {line}" for line in step.math)]
    return "\n".join(lines)
