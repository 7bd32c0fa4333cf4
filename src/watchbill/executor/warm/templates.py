"""Compiles each of a role's Jinja expressions once. Ansible would do it on every use."""

from typing import Any

from ansible._internal._templating._jinja_bits import AnsibleEnvironment, _TemplateCompileContext
from jinja2.utils import LRUCache

# The settings that change how Jinja parses a template. They are part of the cache's key.
_SYNTAX = (
    "block_start_string",
    "block_end_string",
    "variable_start_string",
    "variable_end_string",
    "comment_start_string",
    "comment_end_string",
    "line_statement_prefix",
    "line_comment_prefix",
    "trim_blocks",
    "lstrip_blocks",
    "newline_sequence",
    "keep_trailing_newline",
)


def install() -> None:
    compile_anew, compiled = AnsibleEnvironment.compile, LRUCache(2000)

    def compile_once(environment: Any, source: Any, *arguments: Any, **options: Any) -> Any:
        context = _TemplateCompileContext.current(optional=True)
        if arguments or options or context is None:
            return compile_anew(environment, source, *arguments, **options)
        # Compiled code holds no results of an earlier run, because Ansible turns off Jinja's constant folding.
        syntax = (context.escape_backslashes, *(getattr(environment, name) for name in _SYNTAX))
        # An expression arrives as a tree, whose repr holds all of it.
        key = (isinstance(source, str), str(source), syntax)
        if key not in compiled:
            compiled[key] = compile_anew(environment, source)
        return compiled[key]

    AnsibleEnvironment.compile = compile_once
