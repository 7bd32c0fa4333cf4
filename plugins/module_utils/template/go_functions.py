"""The functions that a Go template may call: Go's own, package-operator's choice of Sprig's, and its four extras.

gotpl supplies most of them. Those defined here are where it loses bytes, drops a nil or sets no bound.
"""

from __future__ import annotations

import base64
import json
import operator
import re
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeAlias

import gotpl
from gotpl.funcs.sprig import text_func_map
from gotpl.runtime.results import unwrap_function_result
from gotpl.runtime.sync_vm import _builtin_functions
from gotpl.runtime.values import INVALID, UNTYPED_NIL

from ..kube.formats import provenance, yaml_dialect
from ..kube.formats.byte_strings import from_bytes, mended, to_bytes
from . import derivation, documents, go_printing, go_values, limits

_Function: TypeAlias = Callable[..., Any]

# None of these reads the clock, chance, the network, files or the environment.
_SPRIG_NAMES = """
    hello abbrev abbrevboth trunc trim trimAll trimPrefix trimSuffix upper lower title untitle substr repeat nospace
    initials swapcase snakecase camelcase kebabcase wrap wrapWith contains hasPrefix hasSuffix quote squote cat indent
    nindent replace plural toString toStrings split splitList splitn join sortAlpha
    atoi int int64 float64 toDecimal seq until untilStep add add1 sub mul div mod addf add1f subf mulf divf biggest max
    min maxf minf ceil floor round
    b64enc b64dec b32enc b32dec sha1sum sha256sum adler32sum fromJson toJson toPrettyJson toRawJson mustFromJson
    mustToJson mustToPrettyJson mustToRawJson
    default empty coalesce all any ternary fail typeOf typeIs typeIsLike kindOf kindIs deepEqual deepCopy mustDeepCopy
    dict get set unset hasKey pluck keys values pick omit dig merge mergeOverwrite mustMerge mustMergeOverwrite
    list tuple concat append push prepend first rest last initial reverse uniq without has slice chunk compact
    mustAppend mustPush mustPrepend mustFirst mustRest mustLast mustInitial mustReverse mustUniq mustWithout mustHas
    mustSlice mustChunk mustCompact
    regexMatch regexFind regexFindAll regexReplaceAll regexReplaceAllLiteral regexSplit regexQuoteMeta mustRegexMatch
    mustRegexFind mustRegexFindAll mustRegexReplaceAll mustRegexReplaceAllLiteral mustRegexSplit
    base dir clean ext isAbs urlParse urlJoin semver semverCompare
"""
_ALL_SPRIG: dict[str, _Function] = text_func_map()
SPRIG = {name: _ALL_SPRIG[name] for name in _SPRIG_NAMES.split()}
_BUILT_IN = {name: function for name, function in _builtin_functions("go").items() if name != "call"}

# Which arguments are maps. Go takes a nil for an empty one.
_MAP_ARGUMENTS = (
    dict.fromkeys(("get", "set", "unset", "hasKey", "values", "pick", "omit", "b64decMap"), slice(1))
    | dict.fromkeys(("keys", "merge", "mergeOverwrite", "mustMerge", "mustMergeOverwrite"), slice(None))
    | {"pluck": slice(1, None)}
)
_PRINTERS = ("print", "printf", "println", "html", "js", "urlquery")
_TO_JSON = ("toJson", "toPrettyJson", "toRawJson", "mustToJson", "mustToPrettyJson", "mustToRawJson", "toYAML")
_DEEP_COMPARISONS = ("deepEqual", "has", "mustHas", "uniq", "mustUniq", "without", "mustWithout")
_ENCODERS = (*_TO_JSON, "quote")
_COMPOSERS = ("print", "println", "cat", "join", "squote", "toString")
_CUTTERS = ("trim", "trimAll", "trimPrefix", "trimSuffix", "trunc", "substr", "splitList")
_DECODERS = ("b64dec", "b32dec", "fromJson", "mustFromJson", "fromYAML", "split", "splitn")
_RESULT_TYPES: dict[str, type] = {
    name: go_type
    for go_type, names in (
        (go_values.Int64, "int64 toDecimal add add1 sub mul div mod biggest max min"),
        (go_values.Strings, "splitList toStrings sortAlpha keys regexSplit mustRegexSplit"),
        (go_values.Ints, "until untilStep"),
    )
    for name in names.split()
}
# How each function reads text as a number. Sprig takes what it cannot read for 0.
_NUMBER_READERS = {
    name: SPRIG[reader]
    for reader, names in (
        ("atoi", "atoi"),
        ("toDecimal", "toDecimal"),
        ("int", "int int64 add add1 sub mul div mod biggest max min"),
        ("float64", "float64 addf add1f subf mulf divf maxf minf ceil floor round"),
    )
    for name in names.split()
}
_ZERO_OR_EMPTY = re.compile(r"(\s*[-+]?(0[box]0+|0++\.?0*|\.0+)(e[-+]?\d+)?\s*)?", re.IGNORECASE)
# How many characters or items a call would make, so that it can be refused before it does.
_SIZES: dict[str, tuple[_Function, int]] = {
    "repeat": (lambda count, text: count * len(text), limits.STRING_CHARACTERS),
    "indent": (lambda width, text: width * (text.count("\n") + 1), limits.STRING_CHARACTERS),
    "nindent": (lambda width, text: width * (text.count("\n") + 1), limits.STRING_CHARACTERS),
    "until": (abs, limits.LIST_ITEMS),
    "untilStep": (lambda start, stop, step: (stop - start) // step if step else 0, limits.LIST_ITEMS),
    "seq": (lambda *bounds: _seq_size(*bounds), limits.LIST_ITEMS),
}


def _seq_size(*bounds: int) -> int:
    start, step, stop = {1: (1, 1, *bounds), 2: (*bounds[:1], 1, *bounds[1:]), 3: bounds}.get(len(bounds), (0, 1, 0))
    return abs((stop - start) // (step or 1))


def _decoder(encoding: str, decode: Callable[[str], bytes]) -> _Function:
    def decoded(text: str) -> str:
        try:
            return from_bytes(decode(text.replace("\r", "").replace("\n", "")))
        except ValueError:
            # Sprig returns the error's text, which would become the value.
            raise ValueError(f"the text is not {encoding}") from None

    return decoded


def _from_base64(text: str) -> bytes:
    if len(text) % 4 or text.endswith("==="):
        raise ValueError("its padding is wrong")
    return base64.b64decode(text, validate=True)


def _b64dec_map(values: Any) -> dict[str, str]:
    decoded = {}
    for key, value in values.items():
        if isinstance(value, str):
            try:
                decoded[key] = derivation.decoded(_OURS["b64dec"](value), value)
            except ValueError:
                raise ValueError(f'the value of "{key}" is not base64') from None
    return decoded


def _trunc(count: int, text: str) -> str:
    return from_bytes(to_bytes(text)[count:] if count < 0 else to_bytes(text)[:count])


def _substr(start: int, end: int, text: str) -> str:
    data = to_bytes(text)
    stop = len(data) if start >= 0 and not 0 <= end <= len(data) else end
    if not max(start, 0) <= stop <= len(data):
        raise IndexError("slice bounds out of range")
    return from_bytes(data[max(start, 0) : stop])


def _compare(name: str, first: object, second: object) -> bool:
    """Go refuses to compare a float with an integer, and the data's numbers are floats to it."""
    if isinstance(first, int | float) and isinstance(second, int | float) and bool not in (type(first), type(second)):
        return bool(getattr(operator, name)(first, second))
    return bool(_BUILT_IN[name](first, second))


def _ordering(name: str) -> _Function:
    return lambda first, second: _compare(name, first, second)


def _by_value(function: _Function) -> _Function:
    """For a function that compares deeply. A list that it returns has the items that it was given."""

    @wraps(function)
    def compared(*arguments: Any) -> Any:
        plain = [go_values.comparable(argument) for argument in arguments]
        result = unwrap_function_result(function(*plain))
        if not isinstance(result, list) or not result:
            return result
        given = {id(copy): item for copy, item in reversed(list(zip(plain[0], arguments[0], strict=True)))}
        return [given[id(item)] for item in result]

    return compared


def _eq(first: object, second: object, *others: object) -> bool:
    return any(
        first is other if first is None or other is None else _compare("eq", first, other)
        for other in (second, *others)
    )


def _include(context: gotpl.RenderContext, name: str, data: object) -> str:
    return provenance.captured(context.render_template(name, None if data is UNTYPED_NIL else data))


def _to_yaml(value: object) -> str:
    return yaml_dialect.dump(value).removesuffix("\n")


def _from_yaml(text: str) -> Any:
    return go_values.from_data(next(iter(documents.load_all(text)), None))


def _from_json(text: str) -> Any:
    """Sprig gives nil for any bad input. Templates rely on it for no input, as in `fromJson .text | default dict`."""
    return _must_from_json(text) if text.strip() else None


def _must_from_json(text: str) -> Any:
    try:
        return go_values.from_data(documents.from_json(text))
    except json.JSONDecodeError as error:
        raise ValueError(f"the text is not JSON, at line {error.lineno}, column {error.colno}") from None


def _indent(width: int, text: str) -> str:
    return derivation.indented(text, width, lambda own: SPRIG["indent"](width, own), blank_lines=True)


def _nindent(width: int, text: str) -> str:
    return derivation.indented(text, width, lambda own: SPRIG["nindent"](width, own), blank_lines=True)


def _quote(*values: object) -> str:
    """gotpl looks at each character in turn. Go and JSON spell printable ASCII alike."""
    is_simple = len(values) == 1 and isinstance(text := values[0], str) and text.isascii() and text.isprintable()
    return json.dumps(values[0]) if is_simple else str(SPRIG["quote"](*values))


def _semver_compare(constraint: str, version: str) -> Any:
    return SPRIG["semverCompare"](go_values.without_wildcards(constraint), version)


def _set(values: Any, key: str, value: object) -> Any:
    """`range` sorts keys only if they are all of one class."""
    return SPRIG["set"](values, str(key), value)


_OURS: dict[str, _Function] = {
    **{name: _ordering(name) for name in ("lt", "le", "gt", "ge")},
    **{name: _by_value(SPRIG[name]) for name in _DEEP_COMPARISONS},
    "b32dec": _decoder("base32", base64.b32decode),
    "b64dec": _decoder("base64", _from_base64),
    "b64decMap": _b64dec_map,
    "data": provenance.data,
    "eq": _eq,
    "fromJson": _from_json,
    "fromYAML": _from_yaml,
    "indent": _indent,
    "kindIs": lambda kind, value: kind == go_values.kind_of(value),
    "kindOf": go_values.kind_of,
    "mustFromJson": _must_from_json,
    "ne": lambda first, second: not _eq(first, second),
    "nindent": _nindent,
    "printf": go_printing.printf,
    "quote": _quote,
    "semver": go_values.Version.parse,
    "semverCompare": _semver_compare,
    "set": _set,
    "substr": _substr,
    "toYAML": _to_yaml,
    "trunc": _trunc,
    "typeIs": lambda name, value: name == go_values.type_of(value),
    "typeIsLike": lambda name, value: go_values.type_of(value) in (name, f"*{name}"),
    "typeOf": go_values.type_of,
}


def _as_in_go(name: str, function: _Function) -> _Function:
    """gotpl has three nils, and takes one of them for "nothing was piped". Only None leaves a function here."""
    nil = UNTYPED_NIL if name in _PRINTERS else None
    maps, size, result_type = _MAP_ARGUMENTS.get(name), _SIZES.get(name), _RESULT_TYPES.get(name)
    read_number = _NUMBER_READERS.get(name)
    traced = _tracer(name, lambda *arguments: unwrap_function_result(function(*arguments)))

    # gotpl checks arguments against the signature that `wraps` keeps.
    @wraps(function)
    def call(*given: Any) -> Any:
        arguments = [
            nil if value is None or value is UNTYPED_NIL else mended(value) if type(value) is str else value
            for value in given
        ]
        if maps:
            arguments[maps] = map(_as_map, arguments[maps])
        if name in _TO_JSON:
            arguments = [go_values.for_json(value) for value in arguments]
        if read_number:
            _check_numbers(arguments, read_number)
        if size:
            _check_size(size[0](*arguments), size[1])
        result = unwrap_function_result(function(*arguments))
        if isinstance(result, str | list):
            _check_size(len(result), limits.STRING_CHARACTERS if isinstance(result, str) else limits.LIST_ITEMS)
        if type(result) is float:
            return go_values.whole(result)
        result = traced(result, arguments)
        return None if result is INVALID else result_type(result) if result_type else result

    return call


def _tracer(name: str, function: _Function) -> Callable[[Any, list[Any]], Any]:
    """What gives a function's result the provenance of its arguments, the last of which is the piped one."""
    if name in _ENCODERS:
        return lambda result, arguments: derivation.encoded(result, function, arguments)
    if name in _COMPOSERS:
        # The brackets of a printed list are not the template's own.
        return lambda result, arguments: (
            result
            if name != "join" and any(isinstance(each, list) for each in arguments)
            else derivation.composed(result, function, arguments)
        )
    if name in _CUTTERS:
        return lambda result, arguments: derivation.cut(result, arguments[-1])
    if name in _DECODERS:
        return lambda result, arguments: derivation.decoded(result, arguments[-1])
    if name in ("upper", "lower"):
        return lambda result, arguments: derivation.recased(result, arguments[0], function)
    if name == "js":
        return lambda result, _: provenance.single(result, "escaped")
    if name == "replace":
        return lambda result, arguments: derivation.replaced(result, arguments[2], arguments[0], arguments[1])
    return derivation.inherited


def _as_map(value: object) -> object:
    if value is not None and not isinstance(value, dict):
        raise TypeError(f"expected map, got {go_values.type_of(value)}")
    return {} if value is None else value


def _check_numbers(arguments: list[Any], read: _Function) -> None:
    if any(isinstance(each, list | dict) for each in arguments):
        raise ValueError("a list or a map is not a number: take a value out of it, or count it with len")
    if any(isinstance(each, str) and not read(each) and not _ZERO_OR_EMPTY.fullmatch(each) for each in arguments):
        raise ValueError(
            "the text is not a number that it can read: correct it, or first use trim for spaces, "
            "float64 for a fraction, or regexMatch to test it"
        )


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise ValueError(f"its result would be longer than {limit}")


FUNCTIONS: dict[str, _Function] = {
    name: _as_in_go(name, function) for name, function in (_BUILT_IN | SPRIG | _OURS).items()
} | {"include": gotpl.ContextFunction(_include)}
