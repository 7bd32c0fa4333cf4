"""What a tour can do and say. Every result that it shows was read back from the cluster."""

import json
import shlex
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

import yaml
from rich.console import Console
from rich.text import Text

from ansible_collections.watchbill.operator.plugins.module_utils.kube.conditions import find
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, Ref, dig
from tools.demo.clusters import MANAGER, DemoCluster
from watchbill.errors import UserError
from watchbill.waiting import wait_for

T = TypeVar("T")

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
_TIMEOUT = 180.0


class Guide:
    def __init__(self, demo: DemoCluster, console: Console, check_operator: Callable[[], None]) -> None:
        self.cluster = demo.client
        # False in the user's cluster, where a tour must stay within `namespace`.
        self.sandboxed = demo.sandboxed
        self.namespace = demo.namespace
        # The operator's environment, with the stand-in's PINGDOM_BASE_URL and PINGDOM_API_TOKEN.
        self.environment = demo.environment
        self._demo = demo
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
        refs = [self.store(obj) for obj in yaml.safe_load_all((EXAMPLES / example).read_text()) if obj]
        return [ref for ref in refs if ref and ref.kind in self._demo.kinds]

    def store(self, manifest: Obj) -> Ref | None:
        """Applies one object and prints nothing. None if it must not be applied in the user's cluster."""
        placed = self._demo.place(manifest)
        return Ref.of(self.cluster.apply(placed, manager=MANAGER)) if placed else None

    def patch(self, ref: Ref, patch: Obj) -> None:
        self.action(f"kubectl patch {ref.kind.lower()} {ref.name} --type=merge -p {shlex.quote(json.dumps(patch))}")
        self.cluster.patch(ref, patch, manager=MANAGER)

    def delete(self, ref: Ref) -> None:
        self.action(f"kubectl delete {ref.kind.lower()} {ref.name}")
        self.cluster.delete(ref)
        self.wait(lambda: self.cluster.get(ref) is None, f"{ref} to go")

    def wait(self, probe: Callable[[], T | None], what: str) -> T:
        """The probe's first true result. The demo fails if none comes."""

        def checked() -> T | None:
            self._check_operator()
            return probe()

        with self._console.status(Text(f"waiting for {what}", "dim")):
            return wait_for(checked, what, _TIMEOUT, 0.05)

    def wait_ready(self, *refs: Ref) -> None:
        for ref in refs:
            try:
                self.wait(partial(self._is_ready, ref), f"{ref} to be Ready")
            except UserError as error:
                message = dig(find(self.cluster.get(ref), "Ready"), "message", default="it has no status")
                raise UserError(f"{error}: {message}") from error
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
        current = dig(resource, "status", "observedGeneration") == dig(resource, "metadata", "generation")
        return current and dig(find(resource, "Ready"), "status") == "True"
