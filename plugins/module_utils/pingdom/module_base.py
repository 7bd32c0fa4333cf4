"""What the Pingdom modules share."""

from __future__ import annotations

import re
from functools import cached_property

from ..kube.errors import Terminal
from ..kube.formats.durations import parse_duration
from ..kube.objects import Obj
from ..kube.stage import Module, Stage
from .api import access
from .api.client import Client

API_OPTIONS: dict[str, Obj] = {
    "api_token": {"type": "str", "no_log": True},
    "base_url": {"type": "str"},
    "timeout": {"type": "float", "default": access.DEFAULT_TIMEOUT},
}


class PingdomModule(Module):
    """It reaches a cluster only as a stage of a run, so it has no options for connecting to one."""

    @cached_property
    def argument_spec(self) -> dict[str, Obj]:
        run = {"run": {"type": "str", "required": self.alone_needs is None}} if self.takes_run else {}
        return run | self.own_options


def client_from_options(stage: Stage) -> Client:
    params = stage.params
    token = params["api_token"] or access.own_token()
    if not token:
        raise Terminal("TokenMissing", "set api_token, PINGDOM_API_TOKEN or PINGDOM_API_TOKEN_FILE to an API 3.1 token")
    if params["timeout"] <= 0:
        raise Terminal("InvalidOption", "timeout must be above 0")
    stage.run.keep_secret(token)
    return Client(access.own_root(params["base_url"]), access.checked_token(token, "api_token"), params["timeout"])


def seconds(text: str, setting: str, *, least: float = 0) -> float:
    try:
        value = parse_duration(text)
    except ValueError as error:
        raise Terminal("InvalidSetting", f"{setting}: {error}") from None
    if value < least:
        raise Terminal("InvalidSetting", f"{setting} is {text}: it must be at least {least:g}s")
    return value


def fraction(percentage: str, setting: str) -> float:
    number = percentage.strip().removesuffix("%")
    if not re.fullmatch(r"[0-9]+(\.[0-9]+)?", number) or not 0 < float(number) <= 100:
        raise Terminal("InvalidSetting", f"{setting} is {percentage!r}: it must be a percentage above 0 and up to 100")
    return float(number) / 100
