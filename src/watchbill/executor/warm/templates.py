"""Compiles each of a role's Jinja expressions once. Ansible would do it on every use."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from operator import attrgetter
from typing import Any, NoReturn

from ansible.plugins.loader import filter_loader, test_loader
from jinja2 import nodes
from jinja2.utils import LRUCache

# The settings that change how Jinja parses a template. They are part of the cache's key.
_syntax_of = attrgetter(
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
    "autoescape",
)


def compile_once(compile_anew: Callable[..., Any]) -> Callable[..., Any]:
    compiled = LRUCache(4000)
    # From ansible-core 2.19, backslashes are escaped while compiling and not before.
    internals = sys.modules.get("ansible._internal._templating._jinja_bits")

    def compile_template(environment: Any, source: Any, *arguments: Any, **options: Any) -> Any:
        context = internals and internals._TemplateCompileContext.current(optional=True)
        if arguments or options or (internals and context is None):
            return compile_anew(environment, source, *arguments, **options)
        # A role's own filter may take other arguments than another role's of the same name.
        own_plugins = (*filter_loader._extra_dirs, *test_loader._extra_dirs)
        syntax = (context and context.escape_backslashes, _syntax_of(environment), tuple(environment.extensions))
        # An expression arrives as a tree, whose repr holds all of it.
        key = (isinstance(source, str), str(source), syntax, own_plugins)
        if (code := compiled.get(key)) is None:
            with _no_filter_called():
                code = compiled[key] = compile_anew(environment, source)
        return code

    return compile_template


@contextmanager
def _no_filter_called() -> Iterator[None]:
    """Jinja calls a filter of constants while compiling, so `'%T' | strftime` would keep the first run's time."""

    def refuse(*_: Any) -> NoReturn:
        raise nodes.Impossible

    originals = {kind: kind.as_const for kind in (nodes.Filter, nodes.Test)}
    for kind in originals:
        setattr(kind, "as_const", refuse)  # noqa: B010
    try:
        yield
    finally:
        for kind, original in originals.items():
            setattr(kind, "as_const", original)  # noqa: B010
