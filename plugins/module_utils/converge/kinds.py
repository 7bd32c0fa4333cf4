"""The kinds that a play converges: the entries of watches.yaml, by group and kind."""

from __future__ import annotations

from ..kube import watches
from ..kube.objects import Ref, Scope, dig


class Kinds:
    def __init__(self, path: str | None) -> None:
        self.all = watches.read(path)
        for entry in self.all:
            for option in ("playbook", "selector"):
                if entry.options.get(option) or dig(entry.options, "finalizer", option):
                    raise watches.InvalidWatches(f"{entry.location} sets {option}, which converge does not support")
        self._by_name = {(entry.scope.group, entry.scope.kind): entry for entry in self.all}

    def __contains__(self, subject: Ref | Scope) -> bool:
        return (subject.group, subject.kind) in self._by_name

    def __getitem__(self, subject: Ref | Scope) -> watches.Entry:
        return self._by_name[subject.group, subject.kind]
