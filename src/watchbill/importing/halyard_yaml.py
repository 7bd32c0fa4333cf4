"""YAML as SnakeYAML reads it for Halyard and Spinnaker. To Kubernetes, `0891234` is a number and `y` is true."""

import math
import re
from typing import Any

import yaml

from ansible_collections.watchbill.operator.plugins.module_utils.kube.formats import yaml_dialect

# PyYAML follows YAML 1.1 as SnakeYAML does, but wants a dot and a signed exponent in a float.
_FLOAT = re.compile(r"[-+]?([0-9][0-9_]*(\.[0-9_]*)?[eE][-+]?[0-9]+|\.[0-9][0-9_]*([eE][-+]?[0-9]+)?)")
_TYPES = {f"tag:yaml.org,2002:{name}" for name in ("bool", "int", "float", "null")}
_LONGEST_NUMBER = 1024
_LOADER = yaml.SafeLoader("")


def load_all(text: str) -> list[Any]:
    """Every document that is not empty. Raises YamlError."""
    # A map's own keys win over those of `<<`, wherever it stands.
    found = yaml_dialect.documents(text, _scalar, lambda earlier, merged: merged | earlier)
    return [value for _, value in found if value is not None]


def _scalar(event: yaml.ScalarEvent) -> Any:
    """A date stays text, and so does infinity: JSON has neither."""
    text = event.value
    if event.tag or event.style:
        return yaml_dialect.scalar(event)
    tag = _LOADER.resolve(yaml.ScalarNode, text, (True, False))  # type: ignore[no-untyped-call]
    tag = "tag:yaml.org,2002:float" if _FLOAT.fullmatch(text) else tag
    if tag not in _TYPES or len(text) > _LONGEST_NUMBER or re.fullmatch("[-+]?0[bx]?_+", text):
        return text
    value = _LOADER.yaml_constructors[tag](_LOADER, yaml.ScalarNode(tag, text))
    return text if isinstance(value, float) and not math.isfinite(value) else value
