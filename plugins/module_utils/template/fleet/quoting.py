"""Finds where a template prints a member's value without quoting it.

Such a value is read as YAML, so its author can add fields or whole objects. This reads the template's text, and follows
values through variables, loops, `with` and macros. It is a warning, not a proof.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

_MOST_WARNINGS = 10
_LONGEST_QUOTE = 80
# Neither can run past the next opening, so the time stays linear for any text.
_GO_ACTION = re.compile(r"\{\{-?((?:(?!\{\{).)*?)-?\}\}", re.DOTALL)
_JINJA_TAG = re.compile(r"\{#.*?(?:#\}|\Z)|\{([{%])[-+]?((?:(?!\{[{%]).)*?)[-+]?[}%]\}", re.DOTALL)
_STRING = re.compile(r""""(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?|`[^`]*`?""")
# The API server allows no space, quote or line break in these, except in the name of an RBAC object.
_SAFE_FIELD = re.compile(r"\$?\.?\bitem\.(?:metadata\.(?:name|namespace|uid|generation)|kind|apiVersion)\b")
_SAFE_FIELD_OF_RBAC = re.compile(_SAFE_FIELD.pattern.replace("name|", ""))

# Functions and filters whose result is one YAML value, whatever they are given.
_GO_SAFE = re.compile(
    r"quote|(mustT|t)o(Raw|Pretty)?Json|toYAML|b(64|32)enc|(sha1|sha256|adler32)sum|urlquery|fail"
    r"|int|int64|float64|atoi|len|add1?|sub|mul|div|mod|max|min"
    r"|eq|ne|lt|le|gt|ge|not|empty|has|hasKey|hasPrefix|hasSuffix|contains|regexMatch"
)
_JINJA_SAFE = re.compile(r"tojson|to_(nice_)?(json|yaml)|b64encode|hash|urlencode|int|float|length|count|bool")
_LAYOUT = frozenset({"indent", "nindent", "trim", "trunc", "truncate"})


def warnings(template: str, engine: str, member_api_version: str = "") -> list[str]:
    safe = _SAFE_FIELD_OF_RBAC if member_api_version.startswith("rbac.authorization.k8s.io/") else _SAFE_FIELD
    unquoted = (_in_jinja if engine == "jinja2" else _in_go)(template, safe)
    cure = "to_json" if engine == "jinja2" else "quote or toJson"
    found = []
    for action in unquoted:
        line, text = template.count("\n", 0, action.start()) + 1, " ".join(action[0].split())[:_LONGEST_QUOTE]
        found.append(
            f"spec.template, line {line}: {text} prints a member's value unquoted, so the member's author can add "
            f"YAML of their own: pipe the whole value to {cure}"
        )
        if len(found) == _MOST_WARNINGS:
            break
    return found


def _in_go(template: str, safe: re.Pattern[str]) -> Iterator[re.Match[str]]:
    tainted: set[str] = set()
    # For each open block, whether the dot is a member's value there.
    dots = [False]

    def reads_member(code: str) -> bool:
        by_dot = dots[-1] and re.search(r"(?<![\w$)])\.", code)
        return bool(by_dot or re.search(r"(?<![\w)])\.item\b", code) or tainted & set(re.findall(r"\$\w+", code)))

    for action in _GO_ACTION.finditer(template):
        code = safe.sub("0", _STRING.sub("0", action[1].replace('"item"', ".item"))).strip()
        word = re.split(r"\W", code, maxsplit=1)[0]
        names, value = (
            assignment.groups() if (assignment := re.fullmatch(r"(?s)([\w\s$,]+):?=(.*)", code)) else ("", code)
        )
        is_raw = reads_member(value) and not _GO_SAFE.fullmatch(_last_function(value, word))
        tainted |= set(re.findall(r"\$\w+", names)) if is_raw else set()
        if word in ("range", "with", "if", "define", "block"):
            dots.append(dots[-1] if word == "if" else is_raw)
        elif word == "end":
            del dots[max(1, len(dots) - 1) :]
        elif is_raw and not names and word != "else" and not code.startswith("/*"):
            yield action


def _last_function(code: str, first_word: str = "") -> str:
    """The last function of a pipeline, not counting those that only indent or shorten text."""
    depth, stages = 0, [first_word]
    for token in re.findall(r"\|\s*\w+|[()\[\]{}]", code):
        depth += (token in "([{") - (token in ")]}")
        if token.startswith("|") and depth == 0:
            stages.append(token[1:].strip())
    return next((stage for stage in reversed(stages) if stage not in _LAYOUT), "")


def _in_jinja(template: str, safe: re.Pattern[str]) -> Iterator[re.Match[str]]:
    tainted, parameters = {"item"}, {}

    def reads_member(code: str) -> bool:
        return bool(tainted & set(re.findall(r"(?<![\w.])[A-Za-z_]\w*", code)))

    def is_raw(code: str) -> bool:
        # `ternary` prints only its arguments. A filter binds tightly, so `a ~ b | to_json` quotes only b.
        code = re.sub(r"^[^(]*\|\s*ternary\b", "", code)
        return any(
            reads_member(part)
            and not _JINJA_SAFE.fullmatch(_last_function(part))
            and not re.search(r"\sis\s|[=!]=|[<>]", part)
            for part in _operands(code)
        )

    for tag in _JINJA_TAG.finditer(template):
        code = safe.sub("0", _STRING.sub("0", tag[2] or "")).strip()
        if tag[1] == "%" and (macro := re.match(r"macro\s+(\w+)\s*\(([^)]*)", code)):
            # Whatever it is called with, a macro may be given a member's value.
            parameters[macro[1]] = set(re.findall(r"\w+", macro[2]))
            tainted |= parameters[macro[1]]
        elif tag[1] == "%" and (bound := re.match(r"(?s)(?:set|with|for)\s([\w\s,.()]+?)(?:=|\sin\s)(.*)", code)):
            tainted |= set(re.findall(r"\w+", bound[1])) if is_raw(bound[2]) else set()
        elif tag[1] == "{" and code.partition("(")[0].strip() not in {*parameters, "fail"} and is_raw(code):
            yield tag


def _operands(code: str) -> Iterator[str]:
    """The parts of a Jinja2 expression whose values can be printed. The condition of an `if` is not one."""
    depth, start, is_condition = 0, 0, False
    for token in re.finditer(r"[()\[\]{}~+]|\b(?:if|else|or|and)\b|\Z", code):
        if token[0] and token[0] in "([{)]}":
            depth += 1 if token[0] in "([{" else -1
        elif depth == 0 or not token[0]:
            if not is_condition:
                yield code[start : token.start()]
            start, is_condition = token.end(), token[0] == "if" or (is_condition and token[0] != "else")
