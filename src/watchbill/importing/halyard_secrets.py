"""Moves the credentials of a Halyard configuration into Secrets, and leaves references in their place."""

import base64
import re
from dataclasses import dataclass, field
from typing import Any

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, dig
from ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.spec.references import engine_of
from watchbill.importing.halyard_directory import MOST_BYTES

# Matches the end of a key, in lower case and without separators.
_CREDENTIAL_KEY = re.compile(
    r"(pass|password|passwd|passphrase|pwd|secret|token|credentials?|authorization|cookie|kubeconfigcontents|.key)$"
)
# A URL or a JVM's options with a password or a token, a header's value, or a private key.
CREDENTIAL_IN_TEXT = re.compile(
    r"(?i)://[^/\s:@]*:[^/\s@]+@|(pass|password|passwd|pwd|secret|token|key|sig)=[^\s&$]|//hooks\.slack\.com/"
    r"|^(bearer|basic) \S+$|PRIVATE KEY-----"
)
# A long run of characters that is no word: by itself, in a JWT, or in a URL after the host.
_RANDOM = re.compile(r"(?i)(\w+://[^/\s]+/\S*?|eyJ\S*?|[\w+/=-]*?)(?=[a-z]{0,19}\d)[a-z0-9]{20}(?![\w-]*\.[a-z]+\b)")
# What only names something can look random too, and Watchbill may have to read it.
_NAMING_KEY = re.compile(r"(name|version|id|account|bucket|image|path|file|baseurl)s?$")


@dataclass
class Secrets:
    prefix: str
    namespace: str
    # The values of each Secret, by its name and their keys.
    contents: dict[str, dict[str, bytes]] = field(default_factory=dict)

    def add_file(self, name: str, content: bytes) -> str:
        return f"encryptedFile:{self._add('files', name, content)}"

    def _add(self, kind: str, wanted: str, content: bytes) -> str:
        """A Secret that is full is continued in a numbered one."""
        number, name = 1, f"{self.prefix}-{kind}"
        while sum(map(len, self.contents.get(name, {}).values())) + len(content) > MOST_BYTES:
            number += 1
            name = f"{self.prefix}-{kind}-{number}"
        values = self.contents.setdefault(name, {})
        number, key = 1, (plain := re.sub(r"[^-._a-zA-Z0-9]", "-", wanted)[-200:].lstrip(".") or "value")
        while values.setdefault(key, content) != content:
            number += 1
            key = f"{number}-{plain}"
        return f"k8s!n:{name}!k:{key}"

    def move_credentials(self, holder: Any, path: str, list_name: str = "") -> None:
        """Replaces each credential within a map or list. Its path becomes its key in the Secret."""
        entries = holder.items() if isinstance(holder, dict) else enumerate(holder) if isinstance(holder, list) else ()
        for key, value in list(entries):
            # A container's variable, or a header, has its name beside its value.
            name = str(holder.get("name", key) if key == "value" else key if isinstance(holder, dict) else list_name)
            place = f"{path}.{dig(value, 'name', default=key) if isinstance(holder, list) else key}".lstrip(".")
            if isinstance(value, dict | list):
                self.move_credentials(value, place, name.removesuffix("s"))
            elif _is_credential(name, value):
                holder[key] = f"encrypted:{self._add('credentials', place, str(value).encode())}"

    def manifests(self) -> list[Obj]:
        return [
            {
                "apiVersion": "v1",
                "kind": "Secret",
                "metadata": {"name": name, "namespace": self.namespace},
                "data": {key: base64.b64encode(content).decode() for key, content in values.items()},
            }
            for name, values in self.contents.items()
        ]


def _is_credential(name: str, value: Any) -> bool:
    """A reference or a placeholder already keeps its value elsewhere. Kubernetes expands no $(NAME) in a Secret."""
    if isinstance(value, bool) or value in (None, "") or engine_of(value):
        return False
    if name.endswith("_OPTS") and "$(" in str(value):
        return False
    key, literal = re.sub("[-_.]", "", name.lower()), re.sub(r"\$\{[^}]*\}", "", str(value))
    if CREDENTIAL_IN_TEXT.search(literal):
        return True
    is_random = _RANDOM.match(literal) and not _NAMING_KEY.search(key)
    return literal == str(value) and bool(_CREDENTIAL_KEY.search(key) or is_random)
