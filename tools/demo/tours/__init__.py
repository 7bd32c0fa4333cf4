"""One file for each controller, each with a `TOUR`."""

import importlib
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass

from tools.demo.guide import Guide


@dataclass(frozen=True)
class Tour:
    title: str
    # Tours are given from the lowest to the highest.
    order: int
    # The kinds that it creates.
    kinds: tuple[str, ...]
    walk: Callable[[Guide], None]
    # Why it is left out on a real cluster, if it is.
    needs_sandbox: str = ""


def find() -> list[Tour]:
    modules = (importlib.import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__))
    return sorted((module.TOUR for module in modules), key=lambda tour: tour.order)
