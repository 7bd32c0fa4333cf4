"""A Jinja2 environment that keeps the template's own text apart from the values that it prints."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache, partial, wraps
from typing import Any

import jinja2
from jinja2 import nodes
from jinja2.compiler import CodeGenerator, Frame
from jinja2.environment import TemplateModule
from jinja2.filters import do_indent, make_attrgetter
from jinja2.runtime import Context
from jinja2.sandbox import SandboxedEnvironment
from markupsafe import Markup, escape

from ..kube.formats import provenance
from ..kube.formats.provenance import Source, Text
from . import derivation
from .jinja_filters import to_json

_Function = Callable[..., Any]

# A template cannot spell this name.
_PRINT = "the printed value"
# Filters, and the methods of strings.
_ENCODERS = {"tojson", "to_json", "to_nice_json", "to_yaml", "to_nice_yaml"}
_COMPOSERS = {"join", "format", "string"}
_CUTTERS = {"trim", "strip", "lstrip", "rstrip", "removeprefix", "removesuffix", "split", "splitlines"}
_DECODERS = {"b64decode", "from_json", "from_yaml", "from_yaml_all"}


class _Generator(CodeGenerator):
    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:
        for block in list(node.find_all(nodes.FilterBlock)):
            block.filter = _printing(block.filter)
            block.filter.set_environment(self.environment)
        super().visit_Template(node, frame)

    def _output_child_to_const(self, node: nodes.Expr, frame: Frame, finalize: Any) -> str:
        if not isinstance(node, nodes.TemplateData):
            raise nodes.Impossible
        return node.data

    def _output_child_pre(self, node: nodes.Expr, frame: Frame, finalize: Any) -> None:
        may_escape = frame.eval_ctx.volatile or frame.eval_ctx.autoescape
        self.write(f"environment.filters[{_PRINT!r}](context, " if may_escape else "environment.written(")

    def _output_child_post(self, node: nodes.Expr, frame: Frame, finalize: Any) -> None:
        self.write(f", {node.lineno})")

    def visit_CallBlock(self, node: nodes.CallBlock, frame: Frame) -> None:
        """Jinja2 would write the macro's result as it is."""
        macro_frame, macro = self.macro_body(node, frame)
        self.writeline("caller = ")
        self.macro_def(macro, macro_frame)
        self.start_write(frame, node)
        self.write(f"environment.filters[{_PRINT!r}](context, ")
        self.visit_Call(node.call, frame, forward_caller=True)
        self.write(f", {node.lineno})")
        self.end_write(frame)

    def visit_Const(self, node: nodes.Const, frame: Frame) -> None:
        if isinstance(node.value, str):
            self.write(f"environment.own({node.value!r})")
        else:
            super().visit_Const(node, frame)

    def visit_Concat(self, node: nodes.Concat, frame: Frame) -> None:
        if frame.eval_ctx.autoescape:
            super().visit_Concat(node, frame)
        else:
            self.write("environment.concatenated(")
            super().visit_List(nodes.List(node.nodes), frame)
            self.write(")")


def _printing(value: nodes.Expr) -> nodes.Filter:
    return nodes.Filter(value, _PRINT, [nodes.Const(value.lineno)], [], None, None, lineno=value.lineno)


# Taking the context also keeps Jinja2 from calling it while it compiles.
@jinja2.pass_context
def _printed(context: Context, value: Any, line: int) -> str:
    if context.eval_ctx.autoescape and not _is_safe(value):
        value = str(escape(value if isinstance(value, str) else to_json(value)))
    return _written(value, line)


def _parts(value: Any) -> list[provenance.Part]:
    """Anything but text prints as JSON, because YAML would misread Python's None and quotes."""
    if type(value) is int:
        return [provenance.Value(str(value), "yaml")]
    return provenance.parts_of(
        value if isinstance(value, str) else derivation.encoded(to_json(value), to_json, [value])
    )


_written = provenance.writer(_parts)


class _Template(jinja2.Template):
    def _get_default_module(self, ctx: Context | None = None) -> TemplateModule:
        """Jinja2 would keep an imported file's variables and text, which hold the values of an earlier render."""
        return self.make_module()


class TracingEnvironment(SandboxedEnvironment):
    code_generator_class = _Generator
    template_class = _Template
    intercepted_binops = frozenset({"+", "%", "*"})
    written = staticmethod(_written)
    own = staticmethod(lru_cache(maxsize=4096)(provenance.own))

    def __init__(self, **options: Any) -> None:
        # The optimizer would work out expressions of literals before they are marked as the template's own.
        super().__init__(optimized=False, **options)

    def trace_filters(self, more: Mapping[str, _Function]) -> None:
        self.filters = {name: traced_filter(name, each) for name, each in {**self.filters, **more}.items()}
        self.filters["join"] = _with_attribute(self.filters["join"])
        self.filters |= {"indent": _indent, "safe": _safe, _PRINT: _printed}

    @staticmethod
    def concat(pieces: Iterable[str]) -> Text:
        """The text of a macro, or of a `set`, `filter` or `call` block."""
        return provenance.captured("".join(pieces))

    @staticmethod
    def concatenated(values: list[Any]) -> Text:
        texts = [each if isinstance(each, str) else derivation.inherited(str(each), [each]) for each in values]
        return provenance.joined([part for text in texts for part in provenance.parts_of(text)])

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        function = self.binop_table[operator]
        result = function(left, right)
        if isinstance(result, str) and isinstance(right, dict):
            return _formatted_by_name(result, left, right)
        return derivation.composed(result, function, [left, right]) if isinstance(result, str) else result

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        return (type(obj) is not Text or attr != "parts") and super().is_safe_attribute(obj, attr, value)

    def wrap_str_format(self, value: Any) -> _Function | None:
        text = getattr(value, "__self__", None)
        if type(text) not in (Text, Source) or value.__name__ not in ("format", "format_map"):
            return super().wrap_str_format(value)

        def formatted(layout: str, *arguments: Any, **named: Any) -> Any:
            # Jinja2 gives the result the class of the layout, which would vouch for the arguments.
            safe = SandboxedEnvironment.wrap_str_format(self, getattr(str(layout), value.__name__))
            return safe and safe(*arguments, **named)

        return lambda *arguments, **named: _traced_call("format", formatted, (text, *arguments), named)

    def call(__self, __context: Context, __obj: Any, *args: Any, **kwargs: Any) -> Any:
        text = getattr(__obj, "__self__", None) if type(__obj) is type("".join) else None
        if type(text) not in (str, Text, Source):
            return super().call(__context, __obj, *args, **kwargs)
        # Jinja2 passes a loop's and a block's variables along, for functions that take the context.
        named = {name: value for name, value in kwargs.items() if name not in ("_loop_vars", "_block_vars")}
        return _traced_call(__obj.__name__, getattr(str, __obj.__name__, __obj), (text, *args), named)


def _formatted_by_name(result: str, layout: str, values: dict[str, Any]) -> Any:
    """For `'%(a)s' % values`. A ChainMap prints otherwise than a map, so one that is printed whole stays a value."""
    named = {key: each for key, each in values.items() if not isinstance(each, dict | list)}

    def formatted(layout: str, _whole: str, *texts: Any) -> str:
        return layout % ChainMap(dict(zip(named, texts, strict=True)))

    return derivation.composed(result, formatted, [layout, str(values), *named.values()])


def traced_filter(name: str, function: _Function) -> _Function:
    takes_context = hasattr(function, "jinja_pass_arg")

    @wraps(function)
    def traced(*arguments: Any, **named: Any) -> Any:
        if takes_context:
            return _traced_call(name, partial(function, arguments[0]), arguments[1:], named)
        return _traced_call(name, function, arguments, named)

    return traced


def _traced_call(name: str, function: _Function, arguments: tuple[Any, ...], named: dict[str, Any]) -> Any:
    """The first argument is what the filter or the method is applied to."""
    if name == "join":
        arguments = tuple(
            list(each) if isinstance(each, Iterable) and not isinstance(each, str) else each for each in arguments
        )
    if type(arguments[0]) is Text and _is_safe(arguments[0]):
        result = function(markup := Markup(arguments[0]), *arguments[1:], **named)
        result = arguments[0] if result is markup else result
    else:
        result = function(*arguments, **named)
    traced = _traced(result, name, function, arguments, named)
    return _safe(traced) if type(result) is Markup else traced


def _traced(result: Any, name: str, function: _Function, arguments: tuple[Any, ...], named: dict[str, Any]) -> Any:
    if name in _ENCODERS:
        return derivation.encoded(result, lambda value: function(value, *arguments[1:], **named), arguments[:1])
    if name in _COMPOSERS:
        count = len(arguments)
        return derivation.composed(
            result,
            lambda *given: function(*given[:count], **dict(zip(named, given[count:], strict=True))),
            [*arguments, *named.values()],
        )
    if name in _CUTTERS:
        return derivation.cut(result, arguments[0])
    if name in _DECODERS:
        return derivation.decoded(result, arguments[0])
    if name in ("upper", "lower"):
        return derivation.recased(result, arguments[0], function)
    if name == "replace" and len(arguments) == 3 and all(isinstance(each, str) for each in arguments):
        return derivation.replaced(result, *arguments)
    return derivation.inherited(result, (*arguments, *named.values()) if named else arguments)


def _with_attribute(join: _Function) -> _Function:
    """Takes the attribute of each item first, because only texts can be traced through `join`."""

    @jinja2.pass_eval_context
    def joined(context: nodes.EvalContext, value: Any, d: str = "", attribute: str | int | None = None) -> Any:
        return join(
            context, value if attribute is None else map(make_attrgetter(context.environment, attribute), value), d
        )

    return joined


def _safe(value: Any) -> Text:
    """Text that `autoescape` leaves alone. `Markup` would forget that it is the result of `tojson` or of a macro."""
    text = provenance.joined(provenance.parts_of(value if type(value) in (Text, Source) else str(value)))
    vars(text)["__html__"] = partial(str, str(text))
    return text


def _is_safe(value: Any) -> bool:
    return type(value) is Text and hasattr(value, "__html__")


def _indent(s: Any, width: int | str = 4, first: bool = False, blank: bool = False) -> Any:
    indent = partial(do_indent, width=width, first=first, blank=blank)
    if not isinstance(s, str) or (isinstance(width, str) and width.strip(" ")):
        return derivation.inherited(indent(s), [s, width])
    text = derivation.indented(s, width if isinstance(width, int) else len(width), indent, blank_lines=blank)
    return _safe(text) if hasattr(s, "__html__") else text
