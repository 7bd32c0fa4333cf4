"""Go's types, where templates can tell them from Python's."""

from __future__ import annotations

from typing import Any

from gotpl.funcs.sprig import reflect, semver

VERSION_FIELDS = ("Major", "Minor", "Patch")


class Int64(int):
    go_type = "int64"


class Strings(list[str]):
    go_type = "[]string"


class Ints(list[int]):
    go_type = "[]int"


class Version(semver.Version):
    """Adds the methods that gotpl lacks. Templates call them by Go's names."""

    go_type = "*semver.Version"

    @classmethod
    def parse(cls, text: str) -> Version:
        parsed = semver.semver(text)
        return cls(parsed.Major, parsed.Minor, parsed.Patch, parsed.Prerelease(), parsed.Metadata(), text)

    def String(self) -> str:
        return str(self)

    def Equal(self, other: Version) -> bool:
        return self == other

    def LessThan(self, other: Version) -> bool:
        return self < other

    def GreaterThan(self, other: Version) -> bool:
        return other < self

    def IncMajor(self) -> Version:
        return self._release(self.Major + 1, 0, 0)

    def IncMinor(self) -> Version:
        return self._release(self.Major, self.Minor + 1, 0)

    def IncPatch(self) -> Version:
        return self._release(self.Major, self.Minor, self.Patch + (not self.Prerelease()))

    def _release(self, *numbers: int) -> Version:
        return self.parse("v" * self.Original().startswith("v") + ".".join(map(str, numbers)))


VERSION_METHODS = [name for name in dir(Version) if name[0].isupper() and name not in VERSION_FIELDS]


def type_of(value: object) -> str:
    return getattr(value, "go_type", None) or reflect.type_of(value)


def kind_of(value: object) -> str:
    return "int64" if isinstance(value, Int64) else reflect.kind_of(value)


def with_floats(value: Any) -> Any:
    """The value as Go reads it from JSON, where every number is a float64."""
    if isinstance(value, dict):
        return {key: with_floats(item) for key, item in value.items()}
    if isinstance(value, list):
        return [with_floats(item) for item in value]
    return float(value) if type(value) is int else value


def for_json(value: Any) -> Any:
    """A version is written as its text."""
    if isinstance(value, dict):
        return {key: for_json(item) for key, item in value.items()}
    if type(value) is list:
        return [for_json(item) for item in value]
    return str(value) if isinstance(value, Version) else value
