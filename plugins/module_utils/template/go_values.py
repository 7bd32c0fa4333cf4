"""Go's types, where templates can tell them from Python's."""

from __future__ import annotations

import re
from decimal import Decimal
from typing import Any

from gotpl.funcs.sprig import reflect, semver

VERSION_FIELDS = ("Major", "Minor", "Patch")
# Where JSON, too, changes to an exponent.
_LONGEST_WHOLE = 1e21
_RANGE = re.compile(r"(?P<operator>[<>]=?|=[<>]|~>?|\^)\s*v?(?P<core>[0-9xX*]+(\.[0-9xX*]+)*)(?P<prerelease>-[\w.-]+)?")


class Int64(int):
    go_type = "int64"


class Whole(int):
    """A whole number of the data. Go has it as a float64, which would print a million as 1e+06 and lose digits."""

    go_type = "float64"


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
    return value.go_type if isinstance(value, Int64 | Whole) else reflect.kind_of(value)


def whole(number: float) -> float | Whole:
    return Whole(Decimal(repr(number))) if number.is_integer() and abs(number) < _LONGEST_WHOLE else number


def from_data(value: Any) -> Any:
    """A copy, in which every number says that it is a float64, as when Go reads JSON."""
    if isinstance(value, dict):
        return {key: from_data(item) for key, item in value.items()}
    if isinstance(value, list):
        return [from_data(item) for item in value]
    return Whole(value) if type(value) is int else whole(value) if type(value) is float else value


def comparable(value: Any) -> Any:
    """gotpl's deep comparison takes each subclass for a type of its own."""
    if isinstance(value, dict):
        return {key: comparable(item) for key, item in value.items()}
    if type(value) is list:
        return [comparable(item) for item in value]
    return str(value) if isinstance(value, str) else int(value) if isinstance(value, Int64 | Whole) else value


def without_wildcards(constraint: str) -> str:
    """gotpl takes `1.21.x` only after `=` and `!=`, and `1.21-0` as if it were `1.21.0-0`."""

    def rewritten(found: re.Match[str]) -> str:
        operator, prerelease = found["operator"], found["prerelease"] or ""
        numbers = [int(each) for each in re.split(r"\.?[xX*]", found["core"])[0].split(".") if each]
        if not numbers:
            return f"{'>=' if operator[0] in '~^' or operator in ('<=', '=<') else operator}0.0.0{prerelease}"
        if len(numbers) < 3 and prerelease and operator in (">", "<=", "=<"):
            numbers[-1] += 1
            operator, prerelease = ">=" if operator == ">" else "<", "-0"
        return operator + ".".join(map(str, numbers)) + prerelease

    return _RANGE.sub(rewritten, constraint)


def for_json(value: Any) -> Any:
    """A version is written as its text."""
    if isinstance(value, dict):
        return {key: for_json(item) for key, item in value.items()}
    if type(value) is list:
        return [for_json(item) for item in value]
    return str(value) if isinstance(value, Version) else value
