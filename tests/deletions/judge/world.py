"""What a user can do. Each action changes the cluster and the model alike."""

import itertools
import signal

from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import ApiError
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Scope
from tests.deletions.judge.manifests import KINDS, STORAGE_CLASS, address, manifest
from tests.deletions.judge.model import RESOURCES, Model, Spec
from tests.pingdom.support import Pingdom


class World:
    def __init__(self, kube, operator, random):
        self.kube, self.operator, self.random = kube, operator, random
        self.home = kube.namespace
        self.model = Model()
        self.story = []
        self._pingdom = Pingdom(kube.sandbox.environment()["PINGDOM_BASE_URL"], f"sandbox-{self.home}")
        self._numbers = itertools.count(1)
        self._lists = {}
        kube.apply(STORAGE_CLASS)

    def spec(self, kind, namespace=None, **fields):
        """With a name that nothing has had."""
        name = f"{kind.lower()[:3]}{next(self._numbers)}"
        if kind in ("ClusterObjectTemplate", "Namespace", "Volume", "CRD"):
            name, namespace = f"{self.home}-{name}", ""
        name = f"widgets.{name}.example" if kind == "CRD" else name
        return Spec(kind, name, self.home if namespace is None else namespace, **{"group": name} | fields)

    def create(self, spec, label="", like=None):
        """`like` is a live object whose labels and annotations it gets."""
        obj = manifest(spec, self.home)
        obj["metadata"] |= {"labels": {"fleet": label}} if label else {}
        obj["metadata"] |= {key: like["metadata"].get(key) for key in ("labels", "annotations") if like}
        uid = self.kube.create_as("test", obj)["metadata"]["uid"]
        return self.model.add(spec, uid=uid, label=label, joins=label)

    def get(self, thing):
        return self.kube.get(address(thing.spec))

    def is_being_collected(self, thing):
        finalizers = (self.get(thing) or {"metadata": {}})["metadata"].get("finalizers", [])
        return "foregroundDeletion" in finalizers or "orphan" in finalizers

    def edit(self, resource, spec):
        resource.spec = spec
        self.kube.patch(address(spec), {"spec": manifest(spec, self.home)["spec"]})

    def annotate(self, thing, name, value):
        self.kube.patch(address(thing.spec), {"metadata": {"annotations": {f"watchbill.dev/{name}": value or None}}})

    def nudge(self, resource):
        self.annotate(resource, "reconcile-at", str(next(self._numbers)))

    def label(self, member, label):
        member.label = label
        self.kube.patch(address(member.spec), {"metadata": {"labels": {"fleet": label or None}}})

    def delete(self, thing, cascade="Background"):
        self.kube.delete(address(thing.spec), cascade)
        self.model.delete(thing, cascade)

    def lose(self, things):
        """Backs objects up and destroys them, as the loss of a cluster does: no finalizer runs."""
        saved = {thing: self.get(thing) for thing in things}
        self.pause()
        for thing in things:
            self._destroy(saved[thing])
        for thing, obj in saved.items():
            self.kube.wait_gone(obj)
            kept = ("name", "namespace", "labels", "annotations", "finalizers")
            obj["metadata"] = {key: value for key, value in obj["metadata"].items() if key in kept}
            obj.pop("status", None)
            for allocated in ("clusterIP", "clusterIPs"):
                obj.get("spec", {}).pop(allocated, None)
            thing.uid = ""
        return saved

    def restore(self, thing, obj):
        """Like Velero, it skips an object that is there already."""
        try:
            thing.uid = self.kube.create_as("velero", obj)["metadata"]["uid"]
        except ApiError as error:
            assert error.code == 409, error
            assert not self.model.is_data(thing), f"{thing} was made anew, so its backup cannot be restored"
            thing.mark = ""

    def pause(self):
        """To the cluster this is an operator that is down, and it takes no seconds to come back."""
        self.operator.process.send_signal(signal.SIGSTOP)

    def resume(self):
        self.operator.process.send_signal(signal.SIGCONT)

    def snapshot(self):
        """Every object of the kinds and namespaces used so far, by plural and name. Pingdom's checks are among them."""
        for spec in (spec for thing in self.model.all() for spec in (thing.spec, *thing.spec.parts)):
            if spec.kind in KINDS:
                obj = address(spec)
                self._lists[obj["apiVersion"], obj["kind"], spec.namespace] = KINDS[spec.kind][2]
        live = {
            (plural, obj["metadata"]["name"]): obj
            for scope, plural in self._lists.items()
            for obj in self._list(*scope)
            if scope[2] or f"{self.home}-" in obj["metadata"]["name"]
        }
        for number, check in self._pingdom.checks().items():
            is_duplicate = ("pingdom", check["name"]) in live
            live["pingdom", check["name"] + " again" * is_duplicate] = {"metadata": {"uid": number}}
        return live

    def events(self):
        return [event for namespace in (self.home, "default") for event in self._list("v1", "Event", namespace)]

    def clean_up(self):
        """With the operator stopped. Namespaces stay, since deleting one is slow."""
        for (plural, _), obj in self.snapshot().items():
            if obj.get("kind") in RESOURCES or plural == "persistentvolumes":
                self._destroy(obj)
            elif plural == "customresourcedefinitions":
                self.kube.delete(obj)

    def _list(self, api_version, kind, namespace):
        try:
            return self.kube.client.list(Scope(api_version, kind, namespace))
        except ApiError as error:
            assert error.code == 404, error
            return []

    def _destroy(self, obj):
        try:
            self.kube.patch(obj, {"metadata": {"finalizers": None}})
        except ApiError as error:
            assert error.code == 404, error
        self.kube.delete(obj)
