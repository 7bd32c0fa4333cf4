"""Rules for the accounts of cloud providers. They judge structure alone: no command is run and no URL is called."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from ...kube.objects import Obj, dig
from .catalog import PROVIDERS
from .findings import CONFIG, Findings
from .model import Install
from .references import engine_of

# A field of the account, or "" for all of it, and what is wrong.
Complaints = Iterator[tuple[str, str]]

_NAME = re.compile(r"[a-z0-9]([-a-z0-9]*[a-z0-9])?")
_HOST = re.compile(r"[A-Za-z0-9]([-.A-Za-z0-9]*[A-Za-z0-9])?(:\d+)?")
_HOOK_RULES = {
    "notificationTargetARN": (r"arn:aws[-a-z]*:sns:[^:]+:[^:]+:.+", "the ARN of an SNS topic"),
    "roleARN": (r"arn:aws[-a-z]*:iam::[^:]+:.+", "the ARN of an IAM role"),
    "defaultResult": (r"ABANDON|CONTINUE", "ABANDON or CONTINUE"),
}
_LAMBDA = "aws.features.lambda.enabled"


def kubernetes_account(account: Obj) -> Complaints:
    if not any(account.get(key) for key in ("kubeconfigFile", "kubeconfigContents", "serviceAccount")):
        yield "", "has no credentials: set kubeconfigFile, kubeconfigContents or serviceAccount"
    if account.get("namespaces") and account.get("omitNamespaces"):
        yield "", "has both namespaces and omitNamespaces: remove one"


def _plain_name(account: Obj) -> Complaints:
    if account.get("name") and not _NAME.fullmatch(account["name"]):
        yield ".name", "may hold only lower-case letters and digits, with hyphens between them"


def _docker_account(account: Obj) -> Complaints:
    yield from _plain_name(account)
    passwords = [key for key in ("password", "passwordCommand", "passwordFile") if account.get(key)]
    if len(passwords) > 1:
        yield "", f"has {' and '.join(passwords)}: keep one"
    if passwords and not account.get("username"):
        yield ".username", f"is missing: set it, or remove {passwords[0]}"
    if account.get("username") and not passwords:
        yield ".password", "is missing: set password, passwordCommand or passwordFile, or remove username"


def _cloud_foundry_account(account: Obj) -> Complaints:
    yield from _plain_name(account)
    yield from _required(account, ("user", "password"), "is missing")
    api = account.get("api") or account.get("apiHost") or ""
    if not (_HOST.fullmatch(api) or engine_of(api)):
        yield ".api", "must be a bare domain name, such as api.sys.example.com"


def _aws_account(account: Obj) -> Complaints:
    for index, hook in enumerate(account.get("lifecycleHooks", [])):
        for key, (pattern, noun) in _HOOK_RULES.items():
            if not re.fullmatch(pattern, hook.get(key, "")):
                yield f".lifecycleHooks[{index}].{key}", f"must be {noun}"
        if not 30 <= hook.get("heartbeatTimeout", 0) <= 7200:
            yield f".lifecycleHooks[{index}].heartbeatTimeout", "must be from 30 to 7200 seconds"


def _required(account: Obj, keys: tuple[str, ...], complaint: str) -> Complaints:
    return ((f".{key}", complaint) for key in keys if not account.get(key))


_ACCOUNT_RULES: dict[str, Callable[[Obj], Complaints]] = {
    "aws": _aws_account,
    "cloudfoundry": _cloud_foundry_account,
    "dockerRegistry": _docker_account,
    "kubernetes": kubernetes_account,
}


def _provider(name: str, provider: Obj, install: Install) -> Complaints:
    accounts = provider.get("accounts", [])
    names = [account.get("name") for account in accounts]
    with_lambda = name == "aws" and install.profile_value("clouddriver", _LAMBDA) is True
    for index, account in enumerate(accounts):
        complaints = [*_required(account, ("name",), "is missing")]
        if account.get("name") and account["name"] in names[:index]:
            complaints.append((".name", f"is {account['name']}, like an earlier account's: rename one"))
        if name in _ACCOUNT_RULES:
            complaints += _ACCOUNT_RULES[name](account)
        if with_lambda:
            complaints += _required(account, ("accountId", "assumeRole"), "is missing, and Lambda needs it")
        yield from ((f".accounts[{index}]{field}", text) for field, text in complaints)
    if with_lambda:
        yield from _required(provider, ("defaultRegions",), "is missing, and Lambda needs it")
    primary = provider.get("primaryAccount")
    if name == "kubernetes" and primary and names and primary not in names + [a["name"] for a in install.accounts]:
        yield ".primaryAccount", f"is {primary}, which is not among the accounts: name one of them"


def check(install: Install, validation: Obj, findings: Findings) -> None:
    """`spec.validation` can turn a provider's rules off, or make them warnings."""
    for name in PROVIDERS:
        provider = install.at(f"providers.{name}", {})
        switch = dig(validation, "providers", "docker" if name == "dockerRegistry" else name, default={})
        if provider.get("enabled") and switch.get("enabled", True):
            is_fatal = switch.get("failOnError", validation.get("failOnError", True))
            for field, text in _provider(name, provider, install):
                (findings.fault if is_fatal else findings.warn)(f"{CONFIG}.providers.{name}{field}", text)
