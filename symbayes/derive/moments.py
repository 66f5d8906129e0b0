"""Means, variances and covariances."""

from sympy import S

from symbayes.algebra.functions import is_undefined
from symbayes.derive.asked import arguments, evidence
from symbayes.derive.context import Answer, Context
from symbayes.derive.probability import check_proper, mass_of_evidence
from symbayes.derive.working import working
from symbayes.errors import BadInput
from symbayes.notation.term import Call, call, minus, number, op


def expectation(question: Call, context: Context) -> Answer:
    (x,), given = arguments(question, "E(X | evidence)"), evidence(question)
    bottom = mass_of_evidence(given, context)
    top = context.joint(evidence=given, weight=x)
    check_proper(top, bottom, given)
    if is_undefined(top.total):
        raise BadInput("values.undefined", term=question)
    value = S.Infinity if top.total is S.Infinity else context.tidy(top.total / (bottom.total if bottom else 1))
    return Answer(value, working(top, question, value, context))


def variance(question: Call, context: Context) -> Answer:
    (x,), given = arguments(question, "Var(X | evidence)"), question.given
    two = number(2)
    return context.ask(minus(call("E", op("^", x, two), given=given), op("^", call("E", x, given=given), two)))


def deviation(question: Call, context: Context) -> Answer:
    return context.ask(call("sqrt", call("Var", *question.args, given=question.given)))


def covariance(question: Call, context: Context) -> Answer:
    (x, y), given = arguments(question, "Cov(X, Y | evidence)", (2,)), question.given
    means = (call("E", z, given=given) for z in (x, y))
    return context.ask(minus(call("E", op("*", x, y), given=given), op("*", *means)))


def correlation(question: Call, context: Context) -> Answer:
    spreads = (call("SD", z, given=question.given) for z in question.args)
    return context.ask(op("/", call("Cov", *question.args, given=question.given), op("*", *spreads)))
