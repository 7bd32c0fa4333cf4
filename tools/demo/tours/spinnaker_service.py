from ansible_collections.watchbill.operator.plugins.module_utils.kube.conditions import find
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Ref, Scope, dig
from tools.demo.guide import Guide
from tools.demo.tours import Tour

_BAD_PATCH = "[{op: remove, path: /spec/nothing}]"


def walk(guide: Guide) -> None:
    def generations(resource: Ref) -> dict[str, int]:
        listed = guide.cluster.list(Scope("apps/v1", "Deployment", resource.namespace), selector="app=spin")
        return {each["metadata"]["name"]: each["metadata"]["generation"] for each in listed}

    guide.step("One SpinnakerService installs all of Spinnaker, with no Halyard. The example brings its database.")
    guide.note("The node is simulated: Deployments roll out for real, but Spinnaker's containers are not started.")
    password, resource = guide.apply("spinnaker-minimal.yaml")
    guide.wait_ready(password)
    guide.wait_ready(resource)
    before = generations(resource)
    guide.result(f"it runs {', '.join(name.removeprefix('spin-') for name in before)}")

    guide.step("Change Gate's profile, and only Gate rolls.")
    guide.patch(resource, {"spec": {"spinnakerConfig": {"profiles": {"gate": {"logging.level.root": "DEBUG"}}}}})
    guide.wait_ready(resource)
    after = generations(resource)
    guide.result(f"rolled: {', '.join(name for name in after if after[name] != before[name])}")

    guide.step("A bad patch is reported, and what is running stays as it is.")
    guide.patch(resource, {"spec": {"kustomize": {"gate": {"deployment": {"patchesJson6902": _BAD_PATCH}}}}})
    guide.expect(resource, "status", "Failure", lambda obj: dig(obj, "status", "status"))
    guide.note(dig(find(guide.cluster.get(resource), "Ready"), "message"))
    guide.wait(lambda: generations(resource) == after, "the Deployments to be unchanged")
    guide.result("no Deployment has changed")

    guide.step("Remove the patch and split Echo for high availability. The old Echo goes once the new ones are ready.")
    split = {"config": {"deploymentEnvironment": {"haServices": {"echo": {"enabled": True}}}}}
    guide.patch(resource, {"spec": {"kustomize": None, "spinnakerConfig": split}})
    guide.wait_ready(resource)
    guide.wait(lambda: "spin-echo" not in generations(resource), "spin-echo to go")
    guide.result(f"spin-echo has given way to {' and '.join(name for name in generations(resource) if 'echo' in name)}")


TOUR = Tour(
    "SpinnakerService",
    40,
    ("SpinnakerService",),
    walk,
    needs_sandbox="a real cluster would pull and start all of Spinnaker",
)
