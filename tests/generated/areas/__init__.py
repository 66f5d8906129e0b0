"""The areas of the language. Each writes a model into a `Draft`, and returns the problem with its question."""

from generated.areas import calculus, decisions, estimation, facts, hierarchies, lists, networks, sequences, variables

AREAS = {
    "variables": variables.one_variable,
    "joints": variables.several_variables,
    "hierarchies": hierarchies.hierarchy,
    "mixtures": hierarchies.mixture,
    "networks": networks.network,
    "facts": facts.facts,
    "lists": lists.sample,
    "posteriors": lists.posterior,
    "chains": sequences.chain,
    "draws": sequences.draws,
    "calculus": calculus.calculus,
    "operators": variables.with_a_parameter,
    "estimation": estimation.estimation,
    "decisions": decisions.decision,
}
