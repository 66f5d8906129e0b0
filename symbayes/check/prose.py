"""The mathematics in a line of a student's writing, apart from the words and the layout around it."""

import re

from symbayes.check.reading import Vocabulary
from symbayes.notation.spellings import CALLS, GREEK, KEYWORDS, UNBRACKETED
from symbayes.notation.tokens import DIFFERENTIAL, clean

_COUNT = r"(?:\{[^{}]+\}|\d+|[a-z](?![a-z]))"
_NUMBER = r"\d+(?:\.\d+)?"
_LOWERED = str.maketrans("₀₁₂₃₄₅₆₇₈₉ₙₖᵣₓ", "0123456789nkrx")
# What only lays a line out goes, and other ways to say a thing become the reader's own. In order.
_RESPELLINGS = [
    (r"^\s*%.*|\\(?:begin|end)\{(?!cases)\w+\*?\}|\\(?:label|tag)\{[^{}]*\}|\\(?:nonumber|notag|item)\b", ""),
    (
        r"\$|`|\\[()]|(?<!\\)\\[\[\]]|\\(?:left|right)\.|\\\\\s*$|[✓✔∎□■]|(?<!\S)\*\*(?=\S)|(?<=\S)\*\*(?![\w(.{-])(?!\s*[\d(])",
        " ",
    ),
    (r"\\(?:boxed|fbox|underline|boldsymbol|bm|math(?:bf|rm)(?=\{[^a-zA-Z]))", ""),
    (r"\\(?:mbox|textbf|textit|emph)\b", r"\\text"),
    (r"\{,\}", ","),
    (r"(?<=\d)\\,(?=\d{3}\b)|(?<=\d)[\u2009\u202f](?=\d{3}\b)", ""),
    (r"\\[,;:! ]|\\q?quad\b", " "),
    (r"&(?!.*\\end\{cases\})(?=\s*(?:[=<>≈∝\\]|$))|^\s*&|(?<==)&", ""),
    (r"&&?(?!.*\\end\{cases\})|\\wedge\b", " and "),
    (r"\\(?:overset|stackrel)\{(?:[^{}]|\{[^{}]*\})*\}\{=\}|:=|≡|\\equiv\b", "="),
    (r"[≅≃≑]|\\(?:simeq|cong|doteq|fallingdotseq)\b|~=|(?:^|(?<=[=:]))\s*~(?=\s*[-\d.])", "≈"),
    (r"=\s*≈", "≈"),
    (r"<?=+>|[⇒⇔⟹⟺∴]|\\(?:Rightarrow|Longrightarrow|Leftrightarrow|implies|iff|therefore)\b", " so "),
    (r"\s(?:->|→|\\to|\\rightarrow)\s(?=.*=)(?!\s*(?:inf|∞|\\infty))", " so "),
    (
        r"^\s*(?:[-*•]\s+(?=[A-Z])|\(?(?:\d{1,2}|[a-h]|[ivx]+)\)\s+(?![-+*/=^])|\d{1,2}\.\s+|step\s*\d+\s*[:.)]?|Step\s*\d+\s*[:.)]?)",
        "",
    ),
    (r"\s*(?:per ?cent\b|퍼센트)", "%"),
    (r"\binfinity\b|무한대", "inf"),
    (rf"({_NUMBER}) (?:out of|in) ({_NUMBER})\b(?!\.\.)", r"\1/\2"),
    (r"(\d+)\s*분의\s*(\d+)", r"\2/\1"),
    (r"(?<=\d)\s*[xX]\s*(?=10\^)|(?<=[\d)%]) x (?=\d)", "*"),
    (
        r"\s\(\s*(?:≈|=|\\approx|about)?\s*([\d.,]+\s*\\?%)\s*\)\W*$|\s\(\s*(?:≈|=|\\approx|about)([^()]*)\)\W*$",
        r" ≈ \1\2",
    ),
    (r"\s\((?:to )?\d+ ?(?:s\.? ?f|d\.? ?p)\.?\)|\bto \d+ (?:decimal|significant|s\.? ?f|d\.? ?p)[a-z. ]*", ""),
    (rf"(?:\{{\}})?[_^]?(?<![\w.])({_COUNT})\s?(?:\\mathrm\{{C\}}|C)_?({_COUNT})(?![\d(])", r" binomial(\1, \2)"),
    (rf"(?:\{{\}})?[_^]({_COUNT})\s?(?:\\mathrm\{{C\}}|C)_({_COUNT})", r" binomial(\1, \2)"),
    (r"(?<![\w.])(\d+) choose (\d+)|\((\w+) choose (\w+)\)", r"binomial(\1\3, \2\4)"),
    (r"(?:\{\}_)?\{?(?<![a-zA-Z\d.])(\d+)\}?P_?(?:\{(\d+)\}|(\d+))", r"(\1!/(\1 - \2\3)!)"),
    (r"\^\{?\\(?:complement|mathsf\{c\}|mathrm\{c\})\}?|ᶜ|∁", "^c"),
    (r"\b([a-zA-Z])_[{(]\(?n\)\}?", r"max(\1)"),
    (r"\b([a-zA-Z])_[{(]\(?1\)\}?", r"min(\1)"),
    (r"\b([a-zA-Z]+)[_-]?hat(_\w+)?\b(?<![Tt]hat)(?<![Ww]hat)", r"\\hat{\1}\2"),
    (r"\b([a-zA-Z])[_ -]bar\b", r"\1bar"),
    (r"\\mathcal\{L\}|ℒ", "L"),
    (r"\\mathcal\{N\}|\\mathcal N|𝒩", "N"),
    (r"((?<![a-zA-Z])[fpLlℓ]'*|\\ell'*)\(([^();|]+);", r"\1(\2|"),
    (r"\\(?:mathrm|rm)\s*\{d\}", "d"),
    (r"\\frac\{d(\^\{?\d\}?|²)?([^{}]*)\}\{d\s?(?=\S)", r"\\frac{∂\1 \2}{∂"),
    (r"(?<![\w\\])d(\^\d|²)?\s?((?:log |ln )?(?:[Llℓ]|\\ell)(?:\([^()]*\))?)?\s?/\s?d(?=\S)", r"∂\1 \2/∂"),
    (r"\bif\s+(.+?),?\s+then\s+(.+?),?\s+(?=else|otherwise)", r"\2 if \1 "),
    (
        r"^(?!.*cases)(.*\b(?:if|for|when)\b.*?)(?:[,;]|\band\b)+\s*([^,;]+?)\s+(?:otherwise|elsewhere)\W*$",
        r"\1 else \2",
    ),
    (r"[,;]?\s*\b(?:otherwise|else)\b,?(?!.*cases)", " else "),
    (r",?\s+(?:when|where|for)\s(?=[^=]*(?:[<>≤≥∈]|\\[lg]e|\\in\b))|,\s*if\b", " if "),
]
_PATTERNS = [(re.compile(pattern), replacement) for pattern, replacement in _RESPELLINGS]
_PIECE = re.compile(
    r"""\\[a-z]+\s*\{[^{}]*\}|\\[a-zA-Z]+|"[^"]*"|\d+(?:\.\d+)?[eE][-+]?\d+|(?:[a-zA-Z]\.){2,}
    |[a-zA-Z][a-zA-Z0-9_]*(?:'[a-z]+)?|[^\W\d_a-zA-Zα-ωΑ-Ωℓᵢⁿ𝔼ℙ⁰¹²³⁴-⁹₀-₉¼-¾⅐-⅞]+|\s\([^()=+*/^|<>]*\)|.""",
    re.VERBOSE,
)
_SMALL_WORDS = frozenset("a I an as at be by do go he is it me my no of on so to up us we the and or for in if".split())
# A value beside one of these words is not the value that is meant.
_HEDGES = re.compile(
    r"n't|\b(?:either|neither|not|never|than|least|most|minus|plus|times|twice|half|double|squared|over|under|above"
    r"|below|negative|divided|root|between|million|billion|thousand|hundred|against|except|complement|reciprocal|of \d)"
    r"|아니|아닌|않|또는|혹은|이상|이하|미만|초과|보다|제곱|\d\s*[배만천억]",
    re.IGNORECASE,
)


def is_hedged(words: str) -> bool:
    return bool(_HEDGES.search(words))


def formulas(line: str, vocabulary: Vocabulary) -> tuple[list[str], str]:
    """The stretches of mathematics in a line, and its other words."""
    text = clean(line)
    if not re.fullmatch(r"[-\d.,/% ]*\d%?", text):
        text = re.sub(r"([₀-₉ₙ]+)C([₀-₉ₖᵣₓ]+)", lambda match: " " + match[0].translate(_LOWERED), text)
        text = re.sub(r"\\text\s*\{([^{}]*)\}", lambda match: _unwrapped(match, vocabulary), text)
        for pattern, replacement in _PATTERNS:
            text = pattern.sub(replacement, text)
    stretches, words, depth = [""], [], 0
    for piece in _PIECE.finditer(text):
        if depth <= 0 and _is_prose(piece, vocabulary):
            stretches.append("")
            words.append(piece[0])
        else:
            stretches[-1] += piece[0]
            depth += (piece[0] in "([{") - (piece[0] in ")]}")
    trimmed = (_trimmed(stretch, bool(words)) for stretch in stretches)
    return [stretch for stretch in trimmed if stretch], " ".join(words)


def _unwrapped(text: re.Match[str], vocabulary: Vocabulary) -> str:
    word = text[1].strip()
    is_kept = word in vocabulary.names or word in CALLS or "cases" in text.string or "\\" in word
    return text[0] if is_kept else f" {word} "


def _trimmed(stretch: str, among_words: bool) -> str:
    """Less the punctuation of its sentence, and the words that only tie it to that sentence."""
    if among_words:
        stretch = re.sub(
            r"^(?:[\s.,:;!?](?!\d)|\s|\b(?:and|in|for|if)\b)+|(?:[\s,:?]|\b(?:and|in|for|if)\b)+$", "", stretch
        )
    return re.sub(r"(?<!\.)[.,;。]$", "", stretch.strip()).strip()


def _is_prose(piece: re.Match[str], vocabulary: Vocabulary) -> bool:
    word, before, after = piece[0], piece.string[: piece.start()], piece.string[piece.end() :]
    if word[0].isspace():  # a remark in brackets
        return any(_is_prose(inner, vocabulary) for inner in _PIECE.finditer(word[2:-1]))
    if not word[0].isalpha() or word in KEYWORDS or word[0] in "".join(GREEK.values()) + "ℓᵢⁿ𝔼ℙ":
        return False
    if word.isascii() and re.search(r"(?:[\d_^∂]|[+*/(]\s*)$", before):
        return False
    if word in _SMALL_WORDS or word == "A":
        following = re.match(r"\s+([a-zA-Z']{2,})", after)
        is_article = bool(following and following[1] not in KEYWORDS and not vocabulary.knows(following[1]))
        if len(word) == 1 or word in vocabulary.names:
            return is_article
        return not (vocabulary.split(word) and re.match(r"\s*(?:[-+*/^(]|$)", after))
    if word in vocabulary.names or (word in UNBRACKETED and not re.match(r"[- ]*(?:[Ll]ikelihood|post|odds)", after)):
        return False
    if len(word) > 1 and (word in CALLS or word.capitalize() in CALLS) and word not in (*GREEK, "sqrt"):
        return not re.match(r"'*\s*(?:[(\[{_]|\\left)", after)
    is_differential = DIFFERENTIAL.fullmatch(word) and re.search(r"∫|\\int", before)
    return not (vocabulary.knows(word) or vocabulary.split(word) or is_differential)
