"""Jinja2 in its sandbox: data and filters, but no lookups, no files and nothing random."""

from __future__ import annotations

import re
import sys
import traceback
from collections.abc import Callable
from functools import lru_cache
from itertools import islice
from typing import Any, NoReturn

import jinja2
from jinja2.filters import do_float, do_int
from jinja2.runtime import LoopContext
from jinja2.utils import Cycler, Namespace

from ..kube.formats import provenance
from . import limits
from .errors import NO_RANDOM_VALUES, TEMPLATE_FIELD, RenderError
from .jinja_filters import FILTERS, TESTS, to_json
from .jinja_tracing import TracingEnvironment

_OUR_STRINGS = re.compile(r"(?<=')[\w.]*\b(Text|Source)(?='| object')|(?<=got a )(Text|Source)$")
_WITH_ATTRIBUTES = (str, dict, list, tuple, LoopContext, Namespace, Cycler, jinja2.Undefined)


class _Sandbox(TracingEnvironment):
    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        return isinstance(obj, _WITH_ATTRIBUTES) and super().is_safe_attribute(obj, attr, value)

    def getattr(self, obj: Any, attribute: str) -> Any:
        """A key wins over a method, so that `config.values` is what the source put there."""
        return obj[attribute] if isinstance(obj, dict) and attribute in obj else super().getattr(obj, attribute)

    def getitem(self, obj: Any, argument: Any) -> Any:
        if isinstance(obj, dict) and argument not in obj:
            return self.undefined(obj=obj, name=argument)
        return super().getitem(obj, argument)

    def handle_exception(self, source: str | None = None) -> NoReturn:
        """Jinja2 rewrites every frame of a traceback, which takes seconds for one of endless recursion."""
        if isinstance(error := sys.exception(), RecursionError):
            raise error
        super().handle_exception(source)


def _fail(message: str) -> None:
    raise ValueError(f"fail: {message}")


def _only_numbers(convert: Callable[..., Any]) -> Callable[..., Any]:
    """Jinja2 takes any other text, and a list or a map, for 0."""

    def converted(value: Any, *arguments: Any, **named: Any) -> Any:
        has_default = arguments or "default" in named
        if isinstance(value, list | dict) and not has_default:
            raise ValueError("a list or a map is not a number: take a value out of it, or count it with length")
        if isinstance(value, str) and value and not has_default and convert(value, None, **named) is None:
            raise ValueError("the text is not a number: correct it, or give a default, as in int(0) or float(0)")
        return convert(value, *arguments, **named)

    return converted


def environment(**options: Any) -> jinja2.Environment:
    sandbox = _Sandbox(keep_trailing_newline=True, extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"], **options)
    # Random output would differ on each render, so the operator would never stop writing it.
    del sandbox.filters["random"], sandbox.globals["lipsum"]
    sandbox.trace_filters(FILTERS | {"int": _only_numbers(do_int), "float": _only_numbers(do_float)})
    sandbox.tests.update(TESTS)
    sandbox.globals.update(fail=_fail, data=provenance.data)
    sandbox.policies["json.dumps_function"] = lambda value, indent=None, **_: to_json(value, indent)
    return sandbox


@lru_cache(maxsize=1)
def _sandbox() -> jinja2.Environment:
    return environment(undefined=jinja2.StrictUndefined, loader=jinja2.FunctionLoader(_no_files))


def _no_files(_name: str) -> str:
    raise ValueError("there are no other templates to include, import or extend")


@lru_cache(maxsize=128)
def _compile(template: str) -> jinja2.Template:
    return _sandbox().from_string(template)


def render(template: str, context: dict[str, Any] | None, field: str = TEMPLATE_FIELD) -> provenance.Rendered:
    """With no context, the template is only compiled."""
    return run(lambda: _compile(template), None if context is None else provenance.start(context), field)


def run(
    compile_template: Callable[[], jinja2.Template], context: dict[str, Any] | None, field: str
) -> provenance.Rendered:
    try:
        compiled = compile_template()
        return provenance.rendered("" if context is None else _tokens(compiled, context))
    except (MemoryError, RecursionError):
        raise
    except jinja2.TemplateSyntaxError as error:
        hint = f" ({NO_RANDOM_VALUES})" if "'random'" in str(error.message) else ""
        raise RenderError(f"{field}, line {error.lineno}: {error.message}{hint}", field, error.lineno) from None
    except Exception as error:
        lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if _is_template(frame)]
        missing = re.fullmatch(r"'dict object' has no attribute '(.*)'", str(error))
        line, key = lines[-1] if lines else 0, missing[1] if missing else ""
        cause = f'the map has no key "{key}"' if missing else _OUR_STRINGS.sub("str", str(error))
        raise RenderError(f"{field}{f', line {line}' if line else ''}: {cause}", field, line, key) from None


def _tokens(template: jinja2.Template, context: dict[str, Any]) -> str:
    """As `Template.generate`, without its second generator, which costs as much as printing does."""
    pieces, room = [], limits.RENDERED_CHARACTERS
    try:
        stream = template.root_render_func(template.new_context(context))
        while batch := list(islice(stream, 64)):
            pieces += batch
            if (room := room - sum(map(len, batch))) < 0:
                raise ValueError(provenance.TOO_LONG)
    except Exception:
        template.environment.handle_exception()
    return "".join(pieces)


def _is_template(frame: Any) -> bool:
    return bool(frame.f_code.co_filename == "<template>")
