"""One `find`, from the question to its derivation."""

from symbayes import limits
from symbayes.derivation import Derivation
from symbayes.derive.branches import Gathered, branches, gather
from symbayes.derive.context import Context, Override
from symbayes.errors import BadInput, Error, located
from symbayes.model.build import including
from symbayes.model.model import Model
from symbayes.model.vocabulary import QUESTIONS
from symbayes.notation.statement import Find
from symbayes.notation.term import Call, Name, walk


def derive(
    model: Model, find: Find, label: str = "1", seconds: float = limits.SECONDS, override: Override | None = None
) -> Derivation:
    """A failure is an outcome too: it is returned, with its error."""
    label = find.label or label
    try:
        with limits.deadline(seconds), located(find.question.place or find.place):
            found = _answer(including(model, find), find, override)
    except Error as error:
        return Derivation(label, find.question, find.at, error=error)
    return Derivation(
        label, find.question, find.at, found.value, found.term, tuple(found.conditions), tuple(found.steps)
    )


def _answer(model: Model, find: Find, override: Override | None) -> Gathered:
    question, context = find.question, Context(model, model.known, override)
    if not any(
        (isinstance(p, Call) and p.name in QUESTIONS) or (isinstance(p, Name) and p.name in model.asking)
        for p in walk(question)
    ):
        for name in (part for part in walk(question) if isinstance(part, Name) and part.name in model.random):
            from symbayes.model.vocabulary import free_names

            if name in free_names(question):
                raise BadInput("derive.random-question", name.place, name=name)
    if find.at:
        from symbayes.derive.at import answer_at

        return answer_at(question, {name: context.scope.value(term) for name, term in find.at}, context)
    return gather(question, branches(lambda fresh: fresh.ask(question), context), model.known)
