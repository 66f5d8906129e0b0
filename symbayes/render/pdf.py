"""A LaTeX document to PDF, through the TeX on the PATH."""

import re
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from symbayes.errors import BadInput

SECONDS = 300


def pdf(document: str) -> bytes:
    if not (tex := shutil.which("pdflatex")):
        raise BadInput("page.no-tex")
    with TemporaryDirectory() as folder:
        Path(folder, "out.tex").write_text(document, "utf-8")
        command = [tex, "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "out.tex"]
        try:
            run = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=SECONDS)
        except subprocess.TimeoutExpired:
            raise BadInput("page.tex-failed", reason=f"> {SECONDS} s") from None
        if run.returncode:
            complaint = re.search(r"^! (.*)", run.stdout.decode(errors="replace"), re.MULTILINE)
            raise BadInput("page.tex-failed", reason=complaint[1] if complaint else run.returncode)
        return Path(folder, "out.pdf").read_bytes()
