"""Coverage-guided fuzzing of the readers: `pip install atheris`, then `python tests/fuzz.py -max_total_time=600`.

Any exception other than the package's own `Error` is a finding.
"""

import sys
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["symbayes"]):
    from symbayes import Error
    from symbayes.check import Problem, check_work
    from symbayes.notation.problem import read_problem
    from symbayes.readers.bif import read_bif
    from symbayes.readers.data import read_data
    from symbayes.readers.files import read_model

PROBLEM = Problem(read_model((Path(__file__).parent.parent / "examples/two_witnesses.bayes").read_text("utf-8")), 1)
READERS = [read_problem, read_bif, lambda text: read_data(text, {"x", "y"}), lambda text: check_work(PROBLEM, text)]


def read(content):
    for reader in READERS:
        with suppress(Error):
            reader(content.decode(errors="replace"))


atheris.Setup(sys.argv, read)
atheris.Fuzz()
