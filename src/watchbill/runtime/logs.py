"""Structured logs: a fixed message, and fields given as `extra={"fields": {...}}`."""

import json
import logging
import sys
from datetime import UTC, datetime


class _Formatter(logging.Formatter):
    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        moment = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
        fields = dict(getattr(record, "fields", {}))
        if record.exc_info:
            fields["traceback"] = self.formatException(record.exc_info)
        if self._as_json:
            return json.dumps({"ts": moment, "level": record.levelname.lower(), "msg": record.getMessage()} | fields)
        pairs = (f"{name}={_quoted(str(value))}" for name, value in fields.items() if value != "")
        return " ".join([moment, f"{record.levelname:7}", record.getMessage(), *pairs])


def _quoted(text: str) -> str:
    return text if text.isprintable() and " " not in text else json.dumps(text, ensure_ascii=False)


def configure(level: str, style: str | None) -> None:
    """The style is text on a terminal and JSON elsewhere, unless it is given."""
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(style == "json" if style else not sys.stderr.isatty()))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    # Libraries stay at warning: their debug output holds request bodies.
    logging.getLogger("watchbill").setLevel(level.upper())
    # Not its parent, whose level the Kubernetes client sets back.
    logging.getLogger("urllib3.connectionpool").setLevel(logging.ERROR)
