"""The rules for each question, in the order in which they are tried.

A rule is `module:function`, imported when first needed. It takes the question and a `Context`, and returns an
`Answer`, or None if it does not apply.
"""

RULES = {
    "P": ("discrete.probability:probability", "posterior:distribution", "probability:probability"),
    "density": ("probability:density",),
    "odds": ("discrete.questions:odds",),
    "update": ("discrete.questions:update",),
    "independent": ("discrete.questions:independent",),
    "E": ("moments:expectation",),
    "Var": ("moments:variance",),
    "SD": ("moments:deviation",),
    "Cov": ("moments:covariance",),
    "Cor": ("moments:correlation",),
    "quantile": ("quantile:quantile",),
    "likelihood": ("estimation.questions:likelihood",),
    "loglikelihood": ("estimation.questions:loglikelihood",),
    "Fisher": ("estimation.estimator:fisher",),
    "MLE": ("estimation.estimator:estimator", "estimation.questions:most_likely"),
    "MAP": ("estimation.estimator:estimator", "estimation.questions:most_probable"),
    "argmax": ("estimation.questions:optimum",),
    "argmin": ("estimation.questions:optimum",),
    "decide": ("decisions:decide",),
    "threshold": ("decisions:threshold",),
    "risk": ("decisions:risk",),
    "solve": ("solve:solve",),
}
