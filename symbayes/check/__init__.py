"""A student's work to verdicts."""

from symbayes import limits
from symbayes.check.answers import check_text
from symbayes.check.problem import Problem
from symbayes.check.verdict import Verdict
from symbayes.check.work import Report, check_work
from symbayes.model.build import build
from symbayes.model.model import Model
from symbayes.notation.statement import Find

__all__ = ["Problem", "Report", "Verdict", "check_answer", "check_work"]


def check_answer(model: Model, find: Find, text: str, seconds: float = limits.SECONDS, hints: bool = False) -> Verdict:
    """The verdict on one typed answer. The question is derived once, however many answers are checked."""
    if (name := ("check", find, seconds)) not in model.memo:
        asking = model if find in model.statements else build([*model.statements, find], model.data, model.network)
        model.memo[name] = Problem(asking, seconds)
    found = check_text(model.memo[name], find, text, seconds)
    return found.hint() if hints else found
