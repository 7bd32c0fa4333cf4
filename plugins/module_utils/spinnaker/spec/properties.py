"""A JVM service's Spring properties, merged from its files, variables and options in the order that Spring uses."""

from __future__ import annotations

import json
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from ...kube.objects import Obj
from .documents import decoded, readable_documents

# Stands for a value that the pod gets only when it starts, such as a variable from a Secret.
UNKNOWN = "<known at start>"
# In rising precedence.
EXTENSIONS = (".yaml", ".yml", ".properties")
_PLACEHOLDER = re.compile(r"\$\{([^${}:]+)(?::([^${}]*))?\}")
# Placeholders can refer to each other in a circle.
_MOST_SUBSTITUTIONS = 32
_PROPERTY_LINE = re.compile(r"(?m)^[ \t]*([^\s#!=:][^\s=:]*)[ \t]*[=: ][ \t]*(.*?)\r?$")
_ACTIVATION = ("spring.config.activate.onprofile", "spring.profiles")
# Kork sets this as a system property, so a file or a variable cannot change it.
_KORK_DEFAULTS = {"management.endpoints.web.base-path": "/"}


class Property(NamedTuple):
    # As it was spelled.
    name: str
    value: Any
    # The file, variable or option that sets it.
    source: str
    is_variable: bool = False

    @property
    def key(self) -> str:
        return relaxed(self.name.replace("_", ".") if self.is_variable else self.name)

    @property
    def reference(self) -> Any:
        """What gives another property the same value. A variable is not copied, since it may come from a Secret."""
        return f"${{{self.name}}}" if self.is_variable else self.value


@lru_cache(maxsize=4096)
def relaxed(name: str) -> str:
    """The form in which Spring compares names: `context-path`, `contextPath` and `context_path` are the same."""
    return name.lower().replace("-", "").replace("_", "").replace("[", ".").replace("]", "").replace("..", ".")


def flattened(document: Any, source: str, prefix: str = "") -> Iterator[Property]:
    """A list stays one value, since Spring replaces a list whole."""
    for key, value in document.items() if isinstance(document, dict) else ():
        if isinstance(value, dict):
            yield from flattened(value, source, f"{prefix}{key}.")
        else:
            yield Property(f"{prefix}{key}", "" if value is None else value, source)


def in_file(name: str, content: Obj | str) -> Sequence[Sequence[Property]]:
    """The properties of each document of a file, which is a map or base64."""
    return [list(flattened(content, name))] if isinstance(content, dict) else in_text(name, decoded(content))


@lru_cache(maxsize=16)
def in_text(name: str, text: str) -> Sequence[Sequence[Property]]:
    if name.endswith(".properties"):
        return [[Property(key, value, name) for key, value in _PROPERTY_LINE.findall(text)]]
    return [list(flattened(document, name)) for document in readable_documents(text)]


def in_container(base: str, container: Obj) -> list[Property]:
    """What a container's variables and arguments set, in rising precedence."""
    variables = {
        str(each.get("name")): UNKNOWN if "valueFrom" in each else str(each.get("value", ""))
        for each in container.get("env", [])
    }
    found = [Property(name, value, f"the variable {name}", "." not in name) for name, value in variables.items()]
    found += flattened(_KORK_DEFAULTS, "Spinnaker's defaults")
    for name in ("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "JAVA_OPTS", f"{base.upper()}_OPTS"):
        found += _options(_words(variables.get(name, "")), "-D", f"the variable {name}")
    try:
        inline = json.loads(variables.get("SPRING_APPLICATION_JSON", "{}"))
        found += flattened(inline, "the variable SPRING_APPLICATION_JSON")
    except (ValueError, RecursionError):
        pass  # It comes from a Secret, or Spring will refuse it.
    arguments = container.get("args")
    return found + _options(arguments if isinstance(arguments, list) else [], "--", "the container's args")


def _words(text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError:
        return text.split()


def _options(words: list[Any], prefix: str, source: str) -> list[Property]:
    pairs = (str(word).removeprefix(prefix).partition("=") for word in words if str(word).startswith(prefix))
    return [Property(name, value, source) for name, _, value in pairs]


def is_true(value: Any) -> bool:
    return str(value).lower() in ("true", "yes", "on", "1")


def is_false(value: Any) -> bool:
    return str(value).lower() in ("false", "no", "off", "0")


class Properties:
    """Names are asked for in Spring's canonical form, such as `server.ssl.client-auth`."""

    def __init__(self, base: str, files: Mapping[str, Obj | str], container: Obj, profiles: str = "test,local") -> None:
        """`files` is the config directory. `profiles` are the active ones, unless the configuration names others."""
        self._from_container = in_container(base, container)
        self.files_read: list[str] = []
        names = ("spinnaker", base)
        self._read(files, names, [])
        included, active = self.get("spring.profiles.include"), self.get("spring.profiles.active") or profiles
        self.profiles = list(dict.fromkeys(_listed(included) + _listed(active)))
        self._read(files, [*names, *(f"{name}-{each}" for each in self.profiles for name in names)], self.profiles)

    def _read(self, files: Mapping[str, Obj | str], stems: Sequence[str], profiles: list[str]) -> None:
        self.files_read = [stem + extension for stem in stems for extension in EXTENSIONS if stem + extension in files]
        documents = (document for name in self.files_read for document in in_file(name, files[name]))
        from_files = [each for document in documents if _is_active(document, profiles) for each in document]
        # In rising precedence.
        self.all = from_files + self._from_container
        self._positions = {each.key: position for position, each in enumerate(self.all)}

    def find(self, name: str) -> Property | None:
        """The property that wins. A variable may spell a hyphen as an underscore, or leave it out."""
        position = self._positions.get(relaxed(name), -1)
        legacy = self._positions.get(name.lower().replace("-", ".").replace("_", "."), -1)
        position = max(position, legacy if legacy >= 0 and self.all[legacy].is_variable else -1)
        return self.all[position] if position >= 0 else None

    def every(self, name: str) -> list[Property]:
        """All that set it, in rising precedence."""
        legacy = name.replace("-", ".")
        return [each for each in self.all if each.key == relaxed(name) or (each.is_variable and each.key == legacy)]

    def get(self, name: str) -> Any:
        """The value, with its placeholders filled in as far as they can be."""
        found = self.find(name)
        return self.resolve(found.value) if found else None

    def has(self, name: str) -> bool:
        """Whether it has a value that is not empty, or is a list or map with entries."""
        return self.get(name) not in (None, "", []) or bool(self.under(name))

    def is_on(self, name: str) -> bool:
        return is_true(self.get(name))

    def under(self, prefix: str) -> dict[str, Property]:
        """The winning properties below a prefix, by the rest of their names."""
        found = {}
        start, legacy_start = f"{relaxed(prefix)}.", f"{prefix.lower().replace('-', '.')}."
        for key, position in self._positions.items():
            each = self.all[position]
            matched = start if key.startswith(start) else legacy_start if each.is_variable else ""
            if matched and key.startswith(matched):
                spelled = key if each.is_variable else re.sub(r"\.?\[([^]]*)\]", r".\1", each.name)
                found[spelled.split(".", matched.count("."))[-1]] = each
        return found

    def resolve(self, value: Any) -> Any:
        for _ in range(_MOST_SUBSTITUTIONS if isinstance(value, str) else 0):
            for match in _PLACEHOLDER.finditer(value):
                found = self.find(match[1])
                if found or match[2] is not None:
                    value = value[: match.start()] + str(found.value if found else match[2]) + value[match.end() :]
                    break
            else:
                break
        return value


def _listed(value: Any) -> list[str]:
    items = value if isinstance(value, list) else str(value or "").split(",")
    return [str(item).strip() for item in items if str(item).strip()]


def _is_active(document: Sequence[Property], profiles: list[str]) -> bool:
    """A document may be for some profiles only, as in `a,b`, `a | b`, `a & b` or `!a`."""

    def holds(term: str) -> bool:
        return (term.strip("! ()") in profiles) != term.strip(" (").startswith("!")

    conditions = [each.value for each in document if each.key in _ACTIVATION]
    options = [option for condition in conditions for item in _listed(condition) for option in item.split("|")]
    return not options or any(all(map(holds, option.split("&"))) for option in options)
