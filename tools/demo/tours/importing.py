import subprocess
import sys
from pathlib import Path

import yaml

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, Ref, uid_of
from tools.demo.guide import EXAMPLES, Guide
from tools.demo.tours import Tour

_IMPORT = ("import", "manifests", "--name", "greeter", "--service-account", "-")
_BUNDLE = Ref("watchbill.dev/v1alpha1", "ClusterBundle", "", "greeter")
_SERVER = Ref("apps/v1", "Deployment", "greeter", "greeter")
_HOOK = Ref("batch/v1", "Job", "greeter", "migrate")


def walk(guide: Guide) -> None:
    release = (EXAMPLES / "add-on/greeter.yaml").read_text()
    guide.step("Any manifests become a ClusterBundle: here a CRD, a webhook, its server and two Helm hooks.")
    _install(guide, release, "cat")
    first_run = uid_of(guide.cluster.get(_HOOK) or {})
    mine = {"apiVersion": "greeter.example.com/v1", "kind": "Greeting", "spec": {"text": "hello"}}
    guide.store(mine | {"metadata": {"name": "mine", "namespace": guide.namespace}})

    guide.step("Import the next release in the same way. Its hook runs again, and then the server rolls.")
    _install(guide, release.replace("greeter:1.0", "greeter:1.1"), "sed s/greeter:1.0/greeter:1.1/")
    guide.expect(_HOOK, "run again", True, lambda job: uid_of(job) != first_run)
    guide.expect(_SERVER, "image", "example.invalid/greeter:1.1", _image)

    guide.step("Remove it. The CRD stays, since a user has an object of that kind.")
    guide.delete(_BUNDLE)
    guide.wait(lambda: guide.cluster.get(_SERVER) is None, f"{_SERVER} to go")
    guide.expect(guide.ref("greeter.example.com/v1", "Greeting", "mine"), "text", "hello", lambda o: o["spec"]["text"])


def _install(guide: Guide, release: str, source: str) -> None:
    guide.action(
        f"{source} examples/add-on/greeter.yaml | watchbill {' '.join(_IMPORT)} | kubectl apply --server-side -f -"
    )
    command = [str(Path(sys.executable).with_name("watchbill")), *_IMPORT]
    done = subprocess.run(command, input=release, capture_output=True, text=True, check=True)
    for line in done.stderr.splitlines():
        guide.note(line)
    for manifest in yaml.safe_load_all(done.stdout):
        guide.store(manifest)
    guide.wait_ready(_BUNDLE)


def _image(deployment: Obj) -> object:
    return deployment["spec"]["template"]["spec"]["containers"][0]["image"]


TOUR = Tour("Importing an add-on", 25, ("ClusterBundle",), walk, "it makes cluster-scoped objects")
