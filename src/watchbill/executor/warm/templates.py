"""Compiles each of a role's Jinja expressions once, and passes quickly over data that has none."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from functools import cache
from operator import attrgetter
from typing import Any, NoReturn

from ansible.plugins.loader import filter_loader, test_loader
from jinja2 import filters, nodes, tests
from jinja2.utils import LRUCache

from watchbill.executor.warm import tasks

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
_starts_of = attrgetter("block_start_string", "variable_start_string", "comment_start_string")
# The options that mean the same for a map or a list as for its items.
_PASSED_DOWN = {"preserve_trailing_newlines", "fail_on_undefined", "disable_lookups"}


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
            with tasks.compiling(), _no_filter_called():
                code = compiled[key] = compile_anew(environment, source)
        return code

    return compile_template


def skip_plain_data(template: Callable[..., Any]) -> Callable[..., Any]:
    """ansible-core 2.18 templates every value of a variable each time that any part of it is used."""

    def template_data(templar: Any, variable: Any, *arguments: Any, **options: Any) -> Any:
        if not isinstance(variable, dict | list) or arguments or not options.keys() <= _PASSED_DOWN:
            return template(templar, variable, *arguments, **options)
        if not all(start.startswith("{") for start in _starts_of(templar.environment)):
            return template(templar, variable, **options)

        def walk(value: Any) -> Any:
            if value is None or isinstance(value, int) or (isinstance(value, str) and "{" not in value):
                return value
            if isinstance(value, dict):
                return {key: walk(item) for key, item in value.items()}
            return list(map(walk, value)) if isinstance(value, list) else templar.template(value, **options)

        return walk(variable)

    return template_data


def search_once(get: Callable[..., Any]) -> Callable[..., Any]:
    """For each task, ansible-core 2.18 searches its own files again for each of Jinja's filters and tests."""
    get_once, jinjas = cache(get), {*filters.FILTERS, *tests.TESTS}

    def get_plugin(loader: Any, name: str, /, *arguments: Any, **options: Any) -> Any:
        loader._ensure_non_collection_wrappers()
        is_jinjas = name in jinjas and name not in loader._cached_non_collection_wrappers
        return (get_once if is_jinjas else get)(loader, name, *arguments, **options)

    return get_plugin


def copy_vars(get: Callable[[Any, str], Any]) -> Callable[[Any, str], Any]:
    """`vars` is the one variable that ansible-core 2.18 gives Jinja uncopied, with the parsed role's defaults in it."""
    return lambda variables, name: deepcopy(get(variables, name)) if name == "vars" else get(variables, name)


def copy_top_level(_: Any) -> Callable[[Any], Any]:
    """For the variables of a template. Jinja gets a copy of each one that it uses, so it cannot change them."""
    return dict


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
