"""Every example in the README and the docs runs, and shows its real output. SYMBAYES_REFRESH=1 rewrites the outputs."""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import symbayes as sb
from symbayes import limits

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PROBLEM = re.compile(
    r"^```bayes\n(?P<problem>(?:(?!```).*\n)*)```\n(?:\n```text\n(?P<output>(?:(?!```).*\n)*)```)?", re.M
)
SESSION = re.compile(r"^\$ symbayes (?P<arguments>.*)\n(?P<output>(?:(?!```|\$ ).*\n)*)", re.M)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def run(arguments, folder, text=""):
    command = [sys.executable, "-m", "symbayes", *arguments]
    done = subprocess.run(command, input=text, cwd=folder, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode in (0, 1), done.stderr
    return done.stdout + done.stderr


@each_page
def test_problems_and_commands_print_what_is_shown(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")

    def rerun(match):
        example = match.groupdict()
        if example["output"] is None:
            sb.Space(example["problem"]).solve()
            return match[0]
        arguments = shlex.split(example.get("arguments", "solve -"))
        output = run(arguments, tmp_path, example.get("problem", ""))
        return (
            match[0][: match.start("output") - match.start()] + output + match[0][match.end("output") - match.start() :]
        )

    shown = page.read_text("utf-8")
    real = SESSION.sub(rerun, PROBLEM.sub(rerun, shown))
    if os.environ.get("SYMBAYES_REFRESH"):
        page.write_text(real, "utf-8")
    else:
        assert real == shown


@each_page
def test_python_examples_print_what_is_shown(page):
    assert doctest.testfile(str(page), module_relative=False, encoding="utf-8").failed == 0


@each_page
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_limits_page_has_every_limit():
    stated = re.findall(r"\| ([\d,]+) \|$", (ROOT / "docs" / "limits.md").read_text("utf-8"), re.M)
    assert sorted(int(size.replace(",", "")) for size in stated) == sorted(limits.SIZES.values())


def test_ci_runs_the_readmes_test_command():
    (command,) = re.findall(r"^python3 .*pytest$", (ROOT / "README.md").read_text("utf-8"), re.M)
    assert command in (ROOT / ".ci" / "run").read_text("utf-8").splitlines()
