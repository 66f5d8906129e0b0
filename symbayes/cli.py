import json
import sys
import traceback
from pathlib import Path


def main():
    from symbayes.derive.question import derive
    from symbayes.errors import Error
    from symbayes.model.build import build
    from symbayes.notation.problem import read_problem

    for f in [a for a in sys.argv[2:] if a.endswith(".bayes")]:
        out = {"file": f}
        try:
            model = build(read_problem(Path(f).read_text()))
            out["answers"] = []
            for k, find in enumerate(model.finds, 1):
                try:
                    d = derive(model, find, str(k), 10)
                    out["answers"].append(
                        {"error": str(d.error)} if d.error else {"answer": str(d.answer), "steps": [1]}
                    )
                except Exception as e:
                    out["answers"].append(
                        {
                            "error": "CRASH "
                            + repr(e)[:100]
                            + " ".join(
                                f"{Path(x.filename).name}:{x.lineno}"
                                for x in traceback.extract_tb(e.__traceback__)[-4:]
                            )
                        }
                    )
        except Error as e:
            out["error"] = str(e)
        except Exception as e:
            out["error"] = (
                "CRASH "
                + repr(e)[:100]
                + " ".join(f"{Path(x.filename).name}:{x.lineno}" for x in traceback.extract_tb(e.__traceback__)[-4:])
            )
        print(json.dumps(out), flush=True)
