"""What a tour can do and say. Every result that it shows was read back from the cluster."""

import json
import shlex
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from rich.console import Console
from rich.text import Text

from ansible_collections.watchbill.operator.plugins.module_utils.converge import files
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, Ref, dig
from ansible_collections.watchbill.operator.plugins.module_utils.kube.sync import readiness
from tools.demo.clusters import MANAGER, Venue
from watchbill.errors import UserError
from watchbill.waiting import wait_for

T = TypeVar("T")

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
_PATIENCE = 180.0


class Guide:
    def __init__(self, venue: Venue, console: Console, check_operator: Callable[[], None]) -> None:
        self.cluster = venue.cluster
        # False on someone's own cluster, where a tour must stay within `namespace`.
        self.sandboxed = venue.sandboxed
        self.namespace = venue.namespace
        # The operator's environment, with the stand-in's PINGDOM_BASE_URL and PINGDOM_API_TOKEN.
        self.environment = venue.environment
        self._venue = venue
        self._console = console
        self._check_operator = check_operator
        self._acted_at = time.monotonic()

    def ref(self, api_version: str, kind: str, name: str) -> Ref:
        return Ref(api_version, kind, self.namespace, name)

    def step(self, sentence: str) -> None:
        self._console.print()
        self._console.print(Text(sentence, "bold"))

    def note(self, sentence: str) -> None:
        self._line(Text(sentence, "dim"))

    def action(self, command: str) -> None:
        """Shows what is being done, as the user would type it. The results that follow are timed from here."""
        self._line(Text(f"$ {command}", "cyan"))
        self._acted_at = time.monotonic()

    def result(self, sentence: str) -> None:
        self._line(
            Text.assemble(("ok ", "bold green"), sentence, (f"  {time.monotonic() - self._acted_at:.1f} s", "dim"))
        )

    def apply(self, example: str) -> list[Ref]:
        """Applies a file in examples/, and returns those of its objects that the operator converges."""
        self.action(f"kubectl apply -f examples/{example}")
        refs = [self.store(document.manifest) for document in files.read([str(EXAMPLES / example)])]
        return [ref for ref in refs if ref and ref.kind in self._venue.kinds]

    def store(self, manifest: Obj) -> Ref | None:
        """Applies one object without a word. None if it has no place on someone's own cluster."""
        placed = self._venue.place(manifest)
        return Ref.of(self.cluster.apply(placed, manager=MANAGER)) if placed else None

    def patch(self, ref: Ref, patch: Obj) -> None:
        self.action(f"kubectl patch {ref.kind.lower()} {ref.name} --type=merge -p {shlex.quote(json.dumps(patch))}")
        self.cluster.patch(ref, patch)

    def delete(self, ref: Ref) -> None:
        self.action(f"kubectl delete {ref.kind.lower()} {ref.name}")
        self.cluster.delete(ref, None)
        self.wait(lambda: self.cluster.get(ref) is None, f"{ref} to go")

    def wait(self, probe: Callable[[], T | None], what: str) -> T:
        """The probe's first true result. The demo fails if none comes."""

        def checked() -> T | None:
            self._check_operator()
            return probe()

        with self._console.status(Text(f"waiting for {what}", "dim")):
            return wait_for(checked, what, _PATIENCE, 0.05)

    def wait_ready(self, *refs: Ref) -> None:
        for ref in refs:
            try:
                self.wait(partial(self._is_ready, ref), f"{ref} to be Ready")
            except UserError as error:
                raise UserError(f"{error}: {readiness.explain(self.cluster.get(ref) or {}, 'Ready')}") from error
            self.result(f"{ref} is Ready")

    def expect(self, ref: Ref, label: str, wanted: object, read: Callable[[Obj], object] | None = None) -> None:
        """Waits until the object's `data[label]`, or what `read` gives, is the wanted value."""

        def holds() -> bool:
            obj = self.cluster.get(ref)
            return obj is not None and (read(obj) if read else dig(obj, "data", label)) == wanted

        self.wait(holds, f"{ref} to have {label} = {wanted}")
        self.result(f"{ref} has {label} = {wanted}")

    def _line(self, text: Text) -> None:
        self._console.print(Text.assemble("  ", text), soft_wrap=True)

    def _is_ready(self, ref: Ref) -> bool:
        resource = self.cluster.get(ref)
        return resource is not None and not readiness.is_behind(resource) and readiness.is_true(resource, "Ready")
