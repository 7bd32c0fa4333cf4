"""Jinja2 in its sandbox: data and filters, but no lookups, no files and nothing random."""

from __future__ import annotations

import base64
import hashlib
import json
import re
import traceback
from functools import lru_cache
from typing import Any

import jinja2
from jinja2.runtime import LoopContext
from jinja2.sandbox import SandboxedEnvironment
from jinja2.utils import Cycler, Namespace

from ..kube.formats import yaml_dialect
from . import limits
from .byte_strings import from_bytes, mended, to_bytes
from .errors import RenderError

_WITH_ATTRIBUTES = (str, dict, list, tuple, LoopContext, Namespace, Cycler)
# JSON may hold these as they are, but YAML refuses them or reads them as line breaks.
_NOT_FOR_YAML = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


class _Sandbox(SandboxedEnvironment):
    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        return isinstance(obj, _WITH_ATTRIBUTES) and super().is_safe_attribute(obj, attr, value)

    def getattr(self, obj: Any, attribute: str) -> Any:
        """A key wins over a method, so that `config.values` is what the source put there."""
        return obj[attribute] if isinstance(obj, dict) and attribute in obj else super().getattr(obj, attribute)

    def getitem(self, obj: Any, argument: Any) -> Any:
        if isinstance(obj, dict) and argument not in obj:
            return self.undefined(obj=obj, name=argument)
        return super().getitem(obj, argument)


def _refuse(value: Any) -> Any:
    if isinstance(value, jinja2.Undefined):
        str(value)  # Raises the error that names what is missing.
    raise TypeError(f"a {type(value).__name__} is not data: call it, or pass it through the list filter")


def _to_json(value: Any, indent: int | None = None) -> str:
    text = json.dumps(value, indent=indent, sort_keys=True, ensure_ascii=False, default=_refuse)
    return _NOT_FOR_YAML.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def _printed(value: Any) -> str:
    """Python's None, True and quotes are not YAML's."""
    return value if isinstance(value, str) else _to_json(value)


def _b64decode(text: str) -> str:
    return from_bytes(base64.b64decode("".join(text.split()), validate=True))


def _hash(text: str, algorithm: str = "sha1") -> str:
    return hashlib.new(algorithm, to_bytes(_printed(text)), usedforsecurity=False).hexdigest()


def _regex_search(text: str, pattern: str) -> str | None:
    found = re.search(pattern, _printed(text))
    return found[0] if found else None


def _combine(*maps: dict[str, Any], recursive: bool = False) -> dict[str, Any]:
    combined: dict[str, Any] = {}
    for key, value in (pair for each in maps for pair in each.items()):
        nested = recursive and isinstance(value, dict) and isinstance(combined.get(key), dict)
        combined[key] = _combine(combined[key], value, recursive=True) if nested else value
    return combined


def _fail(message: str) -> None:
    raise ValueError(f"fail: {message}")


# Named as in Ansible.
_FILTERS = {
    "b64decode": _b64decode,
    "b64encode": lambda text: base64.b64encode(to_bytes(_printed(text))).decode(),
    "combine": _combine,
    "from_json": lambda text: json.loads(_printed(text)),
    "from_yaml": lambda text: yaml_dialect.load(_printed(text)),
    "hash": _hash,
    "regex_replace": lambda text, pattern, replacement="": re.sub(pattern, replacement, _printed(text)),
    "regex_search": _regex_search,
    "to_json": _to_json,
    "to_yaml": lambda value: yaml_dialect.dump(json.loads(_to_json(value))).removesuffix("\n"),
}


@lru_cache(maxsize=1)
def _sandbox() -> _Sandbox:
    sandbox = _Sandbox(
        undefined=jinja2.StrictUndefined,
        finalize=_printed,
        keep_trailing_newline=True,
        loader=jinja2.FunctionLoader(_no_files),
        extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"],
    )
    # An output that differed on each render would be written for ever.
    del sandbox.filters["random"], sandbox.globals["lipsum"]
    sandbox.filters.update(_FILTERS)
    sandbox.globals["fail"] = _fail
    sandbox.policies["json.dumps_function"] = lambda value, indent=None, **_: _to_json(value, indent)
    return sandbox


def _no_files(_name: str) -> str:
    raise ValueError("there are no other templates to include, import or extend")


@lru_cache(maxsize=128)
def _compile(template: str) -> jinja2.Template:
    return _sandbox().from_string(template)


def render(template: str, context: dict[str, Any] | None) -> str:
    """With no context, the template is only compiled."""
    pieces, room = [], limits.RENDERED_CHARACTERS
    try:
        compiled = _compile(template)
        for piece in () if context is None else compiled.generate(context):
            pieces.append(piece)
            if (room := room - len(piece)) < 0:
                raise ValueError(f"the rendered text is longer than {limits.RENDERED_CHARACTERS} characters")
        return mended("".join(pieces))
    except (MemoryError, RecursionError):
        raise
    except jinja2.TemplateSyntaxError as error:
        raise RenderError(f"spec.template, line {error.lineno}: {error.message}") from None
    except Exception as error:
        lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if _is_template(frame)]
        cause = re.sub(r"^'dict object' has no attribute '(.*)'$", r'the map has no key "\1"', str(error))
        raise RenderError(f"spec.template{f', line {lines[-1]}' if lines else ''}: {cause}") from None


def _is_template(frame: Any) -> bool:
    return bool(frame.f_code.co_filename == "<template>")
