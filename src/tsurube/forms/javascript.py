"""The text of a small script: its strings, blocks and branches."""

import re

# A longer function is a real program.
MAX_BODY = 4000

STRING = r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+\""""
ARGUMENTS = rf"""(?:{STRING}|[^()'"]|\((?:{STRING}|[^()'"])*+\))*+"""
_PATH = rf"[\w$]++(?:\.[\w$]++|\[[^\]]*+\]|\({ARGUMENTS}\))*+"
STATEMENT = (
    rf"//[^\n]*|/\*.*?\*/|{STRING}|"
    rf"\b(?P<keyword>if|switch|while|function\s*[\w$]*)\s*\((?P<subject>{ARGUMENTS})\)"
    rf"""|(?P<path>{_PATH})(?:(?P<step>\+\+|--)|"""
    rf"""\s*=(?!=)\s*(?P<value>(?:{STRING}|[^;\n}}'"])++))?"""
)


class UnreadableError(Exception):
    """The script does something to the request that cannot be told from its text."""


def unquoted(source: str) -> str:
    return re.sub(r"\\(.)", r"\1", source[1:-1]) if re.fullmatch(STRING, source) else source


def whole_number(text: str) -> int:
    if not re.fullmatch(r"-?\d{1,30}", text):
        raise UnreadableError
    return int(text)


def path_names(path: str) -> list[str]:
    """The names along a path: `document.forms['f'].q` gives document, forms, f and q."""
    return re.findall(r"(?!\$\()[\w$][\w$:-]*", path)


def expand(source: str, names: dict[str, str]) -> str:
    def replace(token: re.Match[str]) -> str:
        return names.get(token[0], token[0])

    expanded = re.sub(rf"{STRING}|(?<![.\w$])[\w$]+", replace, source) if names else source
    if len(expanded) > MAX_BODY:
        raise UnreadableError
    return expanded


def split(source: str, mark: str) -> list[str]:
    """Split at a mark that is in no string and no brackets."""
    piece = rf"""(?:{STRING}|\({ARGUMENTS}\)|[^{mark}])++"""
    return [part.strip() for part in re.findall(piece, source) if part.strip()]


def block(source: str) -> str:
    """The text up to the brace that closes the block in which it starts."""
    depth = 1
    for token in re.finditer(rf"//[^\n]*|{STRING}|[{{}}]", source):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if not depth:
            return source[: token.start()]
    raise UnreadableError


def statement_end(code: str, at: int) -> int:
    """Where the statement or block that starts here ends, with any `else` of its own."""
    at = len(code) - len(code[at:].lstrip())
    if code.startswith("{", at):
        return at + len(block(code[at + 1 :])) + 2
    if head := re.compile(rf"if\s*\({ARGUMENTS}\)").match(code, at):
        return not_run(code, head.end(), None).stop
    simple = re.compile(rf"(?:{STRING}|[^;\n}}])*+;?").match(code, at)
    return simple.end() if simple else at


def not_run(code: str, at: int, holds: bool | None) -> range:
    """What an `if` whose condition ends here passes over. None stands for both of its branches."""
    end = statement_end(code, at)
    other = re.compile(r"\s*else\b").match(code, end)
    last = statement_end(code, other.end()) if other else end
    return range(end if holds else at, end if holds is False else last)


def other_cases(code: str, at: int, value: str) -> list[range]:
    """What a `switch` whose subject ends here passes over."""
    end = statement_end(code, at)
    case = re.compile(rf"""\bcase\s*(['"]?){re.escape(value)}\1\s*:""").search(code, at, end)
    if not case:
        raise UnreadableError
    stop = re.compile(r"\b(?:break|return)\b").search(code, case.end(), end)
    return [range(at, case.end()), range(stop.end() if stop else end, end)]
