"""A measure's own record as steps: the laws of reductions, and the sums and integrals that were done."""

from sympy import Expr

from symbayes.derivation import Step
from symbayes.derive.context import Context
from symbayes.measure.joint import Measure
from symbayes.notation.term import Term, equation
from symbayes.wording import Message


def working(measure: Measure, subject: Term, value: Expr, context: Context) -> list[Step]:
    return [*measure.steps, Step(Message("probability.add-up"), lambda: [equation(subject, context.show(value))])]
