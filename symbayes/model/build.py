"""From statements to a model, refusing one that is not a probability space."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

from sympy import Integer, S

from symbayes import limits
from symbayes.algebra.cases import Undecided, narrow, unsettled
from symbayes.algebra.evaluate import CONSTANTS
from symbayes.algebra.forms.write import write
from symbayes.algebra.lists import REDUCERS
from symbayes.algebra.relation import Region, compare, settled, whole
from symbayes.algebra.values import Range, Value
from symbayes.errors import BadInput, CannotDerive, Error, located
from symbayes.model import vocabulary
from symbayes.model.compact import prepare
from symbayes.model.graph import Graph
from symbayes.model.losses import check_losses
from symbayes.model.model import Model
from symbayes.model.network import Network
from symbayes.model.scope import ModelScope, NeedsAnswer, is_list, length
from symbayes.model.vocabulary import QUESTIONS, base, free_names, targets, terms_of
from symbayes.notation.statement import Assume, Distributed, Fact, Find, Independent, Let, Statement
from symbayes.notation.term import Call, Chain, Name, Op, Term, joined, names, number, op, substitute, walk

CHECKED_ELEMENTS = 50  # of each line with a loop; the others are checked when a question needs them


def build(
    statements: Sequence[Statement], data: Mapping[str, Value] | None = None, network: Network | None = None
) -> Model:
    model = _named(tuple(statements), data or {}, network or Network({}))
    for check in (_assumptions, _lengths, _facts, _laws, _constants, check_losses):
        model = check(model)
    return model


def including(model: Model, find: Find) -> Model:
    """The model, knowing what this question's own names mean. It is built again only if that changes something."""
    asked = {name.name for term in terms_of(find) for name in free_names(term)}
    if find not in model.statements and not all(model.defines(name) or name in model.labels for name in asked):
        model = build([*model.statements, find], model.data, model.network)
    if scalars := _scalar_here(asked & model.lists.keys(), find, model):
        lists = {name: size for name, size in model.lists.items() if name not in scalars}
        return replace(model, lists=lists, symbols=model.symbols | scalars, memo={})
    return model


def _scalar_here(candidates: set[str], find: Find, model: Model) -> set[str]:
    """x may be the data in one question and a number in another."""
    stated = [term for s in model.statements if candidates and not isinstance(s, Find) for term in terms_of(s)]
    parts = [part for term in terms_of(find) if candidates for part in walk(term)]
    reduced = [part for part in parts if isinstance(part, Call) and part.name in REDUCERS and len(part.args) == 1]
    own = vocabulary.symbolic_lists(parts, _list_lengths(model), candidates) if candidates else {}
    return candidates - {*names(*stated, *reduced), *own}


def _list_lengths(model: Model) -> dict[str, Term]:
    return {name: length(name, model) for name in model.clauses if is_list(name, model)}


def implied_lengths(model: Model, terms: Sequence[Term], values: Mapping[str, Value]) -> dict[str, Value]:
    """`X = [2, 5, 3]` says that n is 3, where X has n elements."""
    found = {}
    asked = [*terms, *(model.lets[name] for name in model.asking)]
    for part in (part for term in asked for part in walk(term) if isinstance(part, Chain) and part.links == ("=",)):
        for variable, data in (part.terms, part.terms[::-1]):
            size = (
                length(variable.name, model) if isinstance(variable, Name) and is_list(variable.name, model) else None
            )
            if isinstance(size, Name) and size.name in model.symbols - values.keys():
                with suppress(Error, NeedsAnswer, Undecided):
                    if not Graph(_scope(model)).is_random(data) and isinstance(
                        items := _scope(model).binding(values).value(data), list
                    ):
                        found[size.name] = Integer(len(items))
    return found


def bind(model: Model, values: Mapping[str, Value]) -> Model:
    """The model with values in place of some symbols or constants. Their ranges are checked afresh."""
    return build(model.statements, {**model.data, **values}, model.network)


def _named(statements: tuple[Statement, ...], data: Mapping[str, Value], network: Network) -> Model:
    """The model with the meaning of each name settled, and nothing checked yet."""
    clauses: dict[str, list[Distributed]] = {}
    lets: dict[str, Term] = {}
    for statement in statements:
        with located(statement.place):
            _declare(statement, clauses, lets, {*network.variables})
    lets = {name: lets[name] for name in _let_order(lets) if name not in data}
    variables = {*clauses, *network.variables}
    for name in data.keys() & variables:
        raise BadInput("model.bound-variable", name=Name(name))
    events = list(vocabulary.events(_expanded(statement, lets) for statement in statements))
    for event in events:
        if event.name in variables or event.name in data:
            raise BadInput("model.fact-about-variable", event.place, name=event)
    named = frozenset(event.name for event in events)
    random, asking = variables | named, set[str]()
    for name, value in lets.items():
        asking |= {name} if any(_asks(part, asking) for part in walk(value)) else set()
        random |= {name} if _outside_questions(value) & random else set()
    model = Model(statements, clauses, lets, data, network, named, frozenset(random), frozenset(asking))
    return _with_undefined(model)


def _with_undefined(model: Model) -> Model:
    terms = [term for statement in model.statements for term in terms_of(statement)]
    parts = [part for term in terms for part in walk(term)]
    defined = {*model.random, *model.lets, *model.data}
    states = {state for variable in model.network.variables.values() for state in variable.states}
    labels = vocabulary.labels(model.statements, parts, defined) | ({"reject"} - defined)
    labels |= {state for state in states if isinstance(state, str)}
    undefined = {name.name for term in terms for name in free_names(term)} - defined - labels
    lists = vocabulary.symbolic_lists(parts, _list_lengths(model), undefined)
    means = {f"{name}bar" for name in (*lists, *defined)}
    symbols = undefined - set(lists) - means - (set(CONSTANTS) - _assumed_constants(model.statements))
    symbols |= {name for size in lists.values() for name in names(size)} - defined
    return replace(model, labels=frozenset(labels), lists=lists, symbols=frozenset(symbols))


def _assumed_constants(statements: Sequence[Statement]) -> set[str]:
    """`assume 0 < pi < 1` makes pi a symbol; `assume 0 < t < pi` does not."""
    assumed = [set(names(c)) for statement in statements if isinstance(statement, Assume) for c in statement.conditions]
    return {name for some in assumed if some <= set(CONSTANTS) for name in some & {"e", "pi"}}


def _declare(
    statement: Statement, clauses: dict[str, list[Distributed]], lets: dict[str, Term], taken: set[str]
) -> None:
    if isinstance(statement, Let):
        if statement.name in lets or statement.name in clauses or statement.name in taken:
            raise BadInput("model.defined-twice", name=Name(statement.name))
        lets[statement.name] = statement.value
    if not isinstance(statement, Distributed):
        return
    for target in targets(statement):
        name = base(target)
        if statement.loop and name == statement.loop[0]:
            raise BadInput("model.defined-twice", name=Name(name))
        if isinstance(target, Name) and statement.loop:
            raise BadInput("model.loop-without-index", name=target, index=Name(statement.loop[0]))
        for earlier in clauses.get(name, ()):
            shapes = [[(base(part), isinstance(part, Name)) for part in targets(line)] for line in (earlier, statement)]
            is_whole = isinstance(target, Name) and not (earlier.case and statement.case)
            if shapes[0] != shapes[1] or is_whole:
                raise BadInput("model.defined-twice", name=Name(name))
        if name in lets or name in taken or statement in clauses.get(name, ()):
            raise BadInput("model.defined-twice", name=Name(name))
        clauses.setdefault(name, []).append(statement)


def _let_order(lets: Mapping[str, Term]) -> list[str]:
    needs = {name: [part.name for part in free_names(value) if part.name in lets] for name, value in lets.items()}
    try:
        return list(TopologicalSorter(needs).static_order())
    except CycleError as cycle:
        raise BadInput(
            "model.cycle", lets[cycle.args[1][0]].place, names=[Name(n) for n in cycle.args[1][:-1]]
        ) from None


def _expanded(statement: Statement, lets: Mapping[str, Term]) -> Statement:
    """A fact or an independence with each named event written out."""

    def expand(term: Term) -> Term:
        for name in reversed(list(lets)):
            term = substitute(term, {name: lets[name]})
        return term

    match statement:
        case Fact(probability, _) if lets:
            return replace(
                statement,
                probability=Call("P", tuple(map(expand, probability.args)), tuple(map(expand, probability.given))),
            )
        case Independent(events, given) if lets:
            return replace(statement, events=tuple(map(expand, events)), given=tuple(map(expand, given)))
    return statement


def _asks(part: Term, asking: Collection[str]) -> bool:
    return part.name in QUESTIONS if isinstance(part, Call) else isinstance(part, Name) and part.name in asking


def _outside_questions(term: Term) -> set[str]:
    hidden = term if not any(_asks(part, ()) for part in walk(term)) else _without_questions(term)
    return {name.name for name in free_names(hidden)}


def _without_questions(term: Term) -> Term:
    return op("...") if _asks(term, ()) else term.map(_without_questions)


def _scope(model: Model) -> ModelScope:
    return ModelScope(model.known, {}, model=model)


def _narrowed(model: Model, region: Region, error: BadInput) -> Model:
    """The model, knowing this too of its symbols."""
    relations = settled(region)
    left = None if relations is None else unsettled(relations, model.known)
    if left == ():
        return model
    if left is None or (known := narrow(model.known, left)).is_empty():
        raise error
    return replace(model, known=known)


def _assumptions(model: Model) -> Model:
    conditions = [(s, c) for s in model.statements if isinstance(s, Assume) for c in s.conditions]
    for statement, condition in sorted(conditions, key=lambda pair: not isinstance(pair[1], Op)):
        with located(condition.place or statement.place):
            if random := [name for name in free_names(condition) if name.name in model.random | model.asking]:
                raise BadInput("model.assume-variable", name=random[0])
            if question := next((part for part in walk(condition) if _asks(part, ())), None):
                raise BadInput("model.assume-variable", name=question)
            model = _narrowed(
                model, _scope(model).requirements(condition), BadInput("model.false-assumption", condition=condition)
            )
    return model


def _lengths(model: Model) -> Model:
    """A length is a whole number, at least 1, and so is the n of any `for k in 1..n`."""
    sizes: list[tuple[Term, Term]]
    sizes = [(Name(name), size) for name, size in (dict(model.lists) | _list_lengths(model)).items()]
    for part in (part for statement in model.statements for term in terms_of(statement) for part in walk(term)):
        match part:
            case Op("for", (_, _, Op("..", (low, Name(name))) as span)) if low == number(1) and name in model.symbols:
                sizes.append((span, Name(name)))
    for subject, term in sizes:
        if not Graph(_scope(model)).is_random(term):
            with located(term.place):
                size = _scope(model).number(term)
                limits.within("list-length", size if size.is_Integer else 0)
                region = () if size is S.Infinity else (whole(size), compare(size, ">=", 1))
                model = _narrowed(model, region, BadInput("model.length", name=subject, length=write(size)))
    return model


def _facts(model: Model) -> Model:
    if not model.events:
        return model
    from symbayes.model.facts import Facts, Given

    statements = [(statement, _expanded(statement, model.lets)) for statement in model.statements]
    givens = []
    for statement, fact in statements:
        if isinstance(fact, Fact) and isinstance(statement, Fact):
            with located(fact.value.place or fact.place):
                if Graph(_scope(model)).is_random(fact.value):
                    raise BadInput("model.random-fact", term=fact.value)
                value = _scope(model).number(fact.value)
                error = BadInput(
                    "model.probability-range",
                    probability=statement.probability,
                    value=fact.value if not names(fact.value) else write(value),
                )
                model = _narrowed(model, (compare(value, ">=", 0), compare(value, "<=", 1)), error)
                givens.append(Given(joined("and", fact.probability.args), fact.probability.given, value, statement))
    independences = [statement for _, statement in statements if isinstance(statement, Independent)]
    facts = Facts(givens, independences, model.known)
    solved = [compare(name, "=", value) for name, value in facts.solved.items()]
    return replace(model, facts=facts, known=model.known.given(*solved) if solved else model.known)


def _laws(model: Model) -> Model:
    graph = Graph(_scope(model))
    for name, lines in model.clauses.items():
        for line in lines if is_list(name, model) else lines[:1]:
            with located(line.place), suppress(NeedsAnswer, CannotDerive, Undecided):
                for key in _examples(name, line, graph):
                    prepare(graph, [key])
                    limits.tick()
    return _narrowed(model, tuple(graph.requirements), BadInput("model.no-legal-symbols"))


def _examples(name: str, line: Distributed, graph: Graph) -> Iterator[str]:
    """The variables of one line that are checked at once."""
    scope = graph.scope
    if not is_list(name, graph.model):
        yield graph.key(Name(name)).name
        return
    (target,) = (target for target in targets(line) if base(target) == name)
    if isinstance(target, Name) or not line.loop:
        yield graph.element(name, S.One if isinstance(target, Name) else scope.value(target.children[1])).name
        return
    index, span = line.loop[0], scope.value(line.loop[1])
    if isinstance(span, Range):
        is_alike = index not in names(line.law, *([line.case] if line.case else []))
        count = 1 if is_alike or not span.is_finite else min(int(span.high - span.low + 1), CHECKED_ELEMENTS)
        span = [span.low + at for at in range(count)] if span.high != span.low - 1 else []
    before = len(graph.requirements)
    for at in span:
        key = graph.element(name, scope.binding({index: at}).value(target.children[1])).name
        graph.node(key)
        del graph.requirements[before:]  # that the list is this long is no fact of the model
        yield key
        before = len(graph.requirements)


def _constants(model: Model) -> Model:
    scope = _scope(model)
    for statement in model.statements:
        if isinstance(statement, Let) and statement.name in model.lets.keys() - model.random - model.asking:
            with located(statement.place), suppress(CannotDerive, Undecided):
                scope.let(statement.name)
    return model
