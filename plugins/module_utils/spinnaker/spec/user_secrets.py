"""Reads the Secrets that a resource refers to."""

from __future__ import annotations

from dataclasses import dataclass, field

from ...kube.errors import Missing
from ...kube.objects import Obj, Ref, dig, uid_of
from ...kube.reader import Reader
from . import references
from .findings import Findings
from .references import Reference

REASON = "SecretMissing"


@dataclass
class UserSecrets:
    reader: Reader
    namespace: str
    findings: Findings
    # As Install.secrets has them.
    used: dict[str, Obj] = field(default_factory=dict)

    def check(self, path: str, text: str) -> None:
        """Reads what the text refers to, if it is a reference."""
        try:
            reference = references.parse(text)
        except ValueError as error:
            self.findings.fault(path, str(error))
            return
        if reference and reference.namespace not in ("", self.namespace):
            self.findings.fault(
                path, f"refers to the namespace {reference.namespace}: copy the Secret to {self.namespace}, and drop ns"
            )
        elif reference:
            self.read(path, reference)

    def read(self, path: str, reference: Reference) -> str | None:
        """The value, in base64."""
        ref = Ref("v1", "Secret", self.namespace, reference.name)
        secret = self.reader.get(ref)
        content: str | None = dig(secret, "data", reference.key)
        if secret is None:
            self.findings.fault(
                path, f"refers to {ref}, which does not exist: create it", REASON, Missing(ref.kind, ref.name)
            )
        elif content is None:
            self.findings.fault(path, f"refers to the key {reference.key}, which {ref} lacks: add it", REASON)
        else:
            self.used.setdefault(reference.name, {"uid": uid_of(secret), "data": {}})["data"][reference.key] = content
        return content
