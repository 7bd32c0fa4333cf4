"""Takes the look-ups on disk out of gathering each task's variables."""

import os
from collections.abc import Callable
from functools import lru_cache
from typing import Any


def role_path(_: Any) -> Callable[[Any], str]:
    real_path = lru_cache(1000)(os.path.realpath)
    return lambda role: real_path(role._role_path)


def clean_facts(clean: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """It lists the connection plugins even when there is no fact to clean."""
    return lambda facts: clean(facts) if facts else {}
