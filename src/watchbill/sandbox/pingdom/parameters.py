"""What the API takes in a write, and what it refuses."""

import re
from collections.abc import Callable
from typing import Any

Json = dict[str, Any]
# Returns a parameter's value as it is stored, or raises ValueError.
Reader = Callable[[Any], Any]

_CERTIFICATE = ("verify_certificate", "ssl_down_days_before")
_CONTENT = ("shouldcontain", "shouldnotcontain", "postdata", "requestheaders")
OF_TYPE = {
    "http": ("url", "encryption", "port", "auth", *_CONTENT, *_CERTIFICATE),
    "httpcustom": ("url", "encryption", "port", "additionalurls", *_CERTIFICATE),
    "tcp": ("port", "stringtosend", "stringtoexpect"),
    "udp": ("port", "stringtosend", "stringtoexpect"),
    "dns": ("nameserver", "expectedip"),
    "smtp": ("port", "encryption", "auth", "stringtoexpect"),
    "pop3": ("port", "stringtoexpect"),
    "imap": ("port", "stringtoexpect"),
    "ping": (),
}
_REQUIRED = {
    "httpcustom": ("url",),
    "tcp": ("port",),
    "udp": ("port", "stringtosend", "stringtoexpect"),
    "dns": ("nameserver", "expectedip"),
}
_HEADER = re.compile(r"requestheaders\d*|requestheader\d+")


class Refusal(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def _accepting(is_valid: Callable[[Any], object]) -> Reader:
    def read(value: Any) -> Any:
        if not is_valid(value):
            raise ValueError
        return value

    return read


flag = _accepting(lambda value: isinstance(value, bool))
_any_list = _accepting(lambda value: isinstance(value, list))


def matching(pattern: str) -> Reader:
    return _accepting(lambda value: isinstance(value, str) and re.fullmatch(pattern, value, re.DOTALL))


def among(allowed: range | tuple[int, ...]) -> Reader:
    return _accepting(lambda value: type(value) is int and value in allowed)


def array(item: Reader) -> Reader:
    return lambda value: list(dict.fromkeys(map(item, _any_list(value))))


def _joined_ids(value: Any) -> list[int]:
    return [int(part) for part in matching(r"(\d+(,\d+)*)?")(value).split(",") if part]


def _tags(value: Any) -> list[str]:
    tags: list[str] = array(any_text)(value)
    if not all(re.fullmatch(r"[^\s@$,]{1,64}", tag) for tag in tags):
        raise Refusal(400, f"Invalid parameter tags value {','.join(tags)}")
    return tags


def _region(value: Any) -> str:
    return re.sub(": ?", ": ", matching("region: ?(EU|NA|APAC|LATAM)")(value))


any_text = matching(".*")
_COMMON: dict[str, Reader] = {
    "name": matching(".+"),
    "host": matching(r"[^\s/*]+"),
    "resolution": among((1, 5, 15, 30, 60)),
    "paused": flag,
    "ipv6": flag,
    "sendnotificationwhendown": among(range(1, 2**31)),
    "notifyagainevery": among(range(2**31)),
    "notifywhenbackup": flag,
    "responsetime_threshold": among(range(1, 2**31)),
    "custom_message": any_text,
    "userids": _joined_ids,
    "teamids": _joined_ids,
    "integrationids": array(among(range(2**62))),
    "tags": _tags,
    "addtags": _tags,
    "probe_filters": array(_region),
}
_NOT_TEXT: dict[str, Reader] = {
    "encryption": flag,
    "port": among(range(1, 65536)),
    "verify_certificate": flag,
    "ssl_down_days_before": among(range(2**31)),
}
_FLAGS = ("paused", "ipv6", "notifywhenbackup", "encryption", "verify_certificate")
_NUMBERS = ("resolution", "sendnotificationwhendown", "notifyagainevery", "responsetime_threshold", "port")


def from_form(fields: dict[str, str], *, creating: bool) -> Json:
    """URL-encoded parameters as their JSON equivalents."""
    given: Json = {}
    for name, text in fields.items():
        if creating and not text:
            raise invalid(name)
        if name in _FLAGS:
            given[name] = {"true": True, "false": False}.get(text, text)
        elif name in (*_NUMBERS, "ssl_down_days_before"):
            given[name] = int(text) if text.isdecimal() else text
        elif name in ("tags", "addtags", "probe_filters", "integrationids"):
            parts = text.split(",") if text else []
            given[name] = [int(part) if name == "integrationids" and part.isdecimal() else part for part in parts]
        else:
            given[name] = [text] if _HEADER.fullmatch(name) else text
    return given


def for_create(given: Json) -> tuple[str, Json]:
    kind = given.get("type")
    if not isinstance(kind, str) or kind not in OF_TYPE:
        raise invalid("type")
    for name in ("name", "host", *_REQUIRED.get(kind, ())):
        if name not in given:
            raise invalid(name)
    for name, value in given.items():
        if value == "":
            raise invalid(name)
    return kind, for_update(kind, {name: value for name, value in given.items() if name != "type"})


def for_update(kind: str, given: Json) -> Json:
    if "shouldcontain" in given and "shouldnotcontain" in given:
        raise invalid("shouldnotcontain")
    headers = [name for name in given if _HEADER.fullmatch(name) and kind == "http"]
    readers = _COMMON | {name: _NOT_TEXT.get(name, any_text) for name in OF_TYPE.get(kind, ())}
    taken = checked(given, readers | dict.fromkeys(headers, _header))
    if headers:
        taken["requestheaders"] = {key: value for name in headers for key, value in taken.pop(name).items()}
    return taken


def _header(value: Any) -> dict[str, str]:
    """Each header is a parameter of its own."""
    lines = array(matching("[^:]+:.*"))(value)
    if len(lines) > 1:
        raise ValueError
    return dict(line.split(":", 1) for line in lines)


def checked(given: Json, readers: dict[str, Reader], required: tuple[str, ...] = ()) -> Json:
    """Each parameter as its reader returns it. One that is unknown, refused or missing is an error."""
    taken = {}
    for name in dict.fromkeys([*required, *given]):
        try:
            taken[name] = readers[name](given[name])
        except (KeyError, ValueError):
            raise invalid(name) from None
    return taken


def page(items: list[Json], query: dict[str, str], default_limit: int) -> list[Json]:
    """No order is promised, so the oldest is not first."""
    limit, offset = query.get("limit", str(default_limit)), query.get("offset", "0")
    if not (limit.isdecimal() and offset.isdecimal()):
        raise invalid("offset" if limit.isdecimal() else "limit")
    return items[::-1][int(offset) :][: int(limit)]


def invalid(name: str) -> Refusal:
    return Refusal(400, f"Invalid parameter value: {name}")
