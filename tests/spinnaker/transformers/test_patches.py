"""The three kinds of patch, beside kubectl's."""

import json

import pytest
import yaml

from ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.transformers import patching, strategic
from tests.spinnaker.support import refusal, render

DEPLOYMENT = yaml.safe_load("""
apiVersion: apps/v1
kind: Deployment
metadata: {name: app, labels: {a: "1", b: "2"}, finalizers: [x/a, x/b]}
spec:
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1}}
  template:
    spec:
      tolerations: [{key: a}]
      hostAliases: [{ip: 192.0.2.1, hostnames: [a]}]
      volumes: [{name: a, secret: {secretName: a}}, {name: b, emptyDir: {}}]
      containers:
        - name: main
          args: [a, b]
          env: [{name: A, value: "1"}, {name: B, value: "2"}, {name: C, value: "3"}]
          ports: [{containerPort: 80}]
          volumeMounts: [{name: a, mountPath: /a}]
        - {name: side, image: "side:1"}
""")
SERVICE = {
    "apiVersion": "v1",
    "kind": "Service",
    "metadata": {"name": "app"},
    "spec": {"ports": [{"port": 80}, {"port": 81}]},
}


def in_pod(text):
    return f"spec: {{template: {{spec: {text}}}}}"


def in_main(text):
    return in_pod(f"{{containers: [{{name: main, {text}}}]}}")


def by_kubectl(kube, target, kind, patch):
    arguments = ("patch", "--local", "--filename=-", f"--type={kind}", f"--patch={json.dumps(patch)}", "--output=json")
    return json.loads(kube.kubectl(*arguments, stdin=json.dumps(target)).stdout)


STRATEGIC = [
    "metadata: {labels: {a: null, c: '3'}, finalizers: [x/c, x/a]}",
    "metadata: {labels: {$patch: replace, c: '3'}, $deleteFromPrimitiveList/finalizers: [x/a]}",
    "spec: {strategy: {$retainKeys: [type], type: Recreate}}",
    "spec: {strategy: {$patch: delete}}",
    in_pod("{containers: [{name: new, image: 'new:1'}], tolerations: [{key: b}]}"),
    in_pod("{containers: [{name: side, image: 'side:2'}, {name: main, image: 'main:2'}]}"),
    in_pod("{containers: [{name: side, $patch: delete}], volumes: [{$patch: replace}, {name: c, emptyDir: {}}]}"),
    in_pod("{volumes: [{name: a, $retainKeys: [name, configMap], configMap: {name: a}}]}"),
    in_pod("{hostAliases: [{ip: 192.0.2.1, hostnames: [b]}], initContainers: [{name: a}, {name: b, $patch: delete}]}"),
    in_main("env: [{name: D, value: '4'}, {name: B, value: null, valueFrom: {fieldRef: {fieldPath: a}}}], args: [c]"),
    in_main("env: [{name: C, value: '5'}, {name: D}, {name: A, $patch: delete}]"),
    in_main("$setElementOrder/env: [{name: C}, {name: D}, {name: A}], env: [{name: D}]"),
    in_main("ports: [{containerPort: 80, name: web}, {containerPort: 81}], volumeMounts: [{mountPath: /a, name: b}]"),
    in_main("resources: {limits: {cpu: '1', memory: null}}"),
]


def test_strategic_merge_gives_what_kubectl_gives(kube):
    cases = [(DEPLOYMENT, text) for text in STRATEGIC] + [(SERVICE, "spec: {ports: [{port: 81, name: b}, {port: 82}]}")]
    for target, text in cases:
        patch = yaml.safe_load(text)
        assert strategic.merge(target, patch) == by_kubectl(kube, target, "strategic", patch), text


def test_the_other_two_kinds_give_what_kubectl_gives(kube):
    operations = yaml.safe_load("""
      - {op: replace, path: /metadata/labels/new~1key, value: set}
      - {op: replace, path: /spec/template/spec/containers/0/args/1, value: c}
      - {op: add, path: /spec/template/spec/containers/0/env/-, value: {name: D}}
      - {op: copy, from: /metadata/labels, path: /metadata/annotations}
      - {op: move, from: /metadata/labels/a, path: /metadata/labels/z}
      - {op: test, path: /metadata/name, value: app}
      - {op: remove, path: /spec/strategy}
    """)
    assert patching.json_patch(DEPLOYMENT, operations) == by_kubectl(kube, DEPLOYMENT, "json", operations)
    patch = yaml.safe_load(in_pod("{containers: [{name: only}], volumes: null, affinity: {a: null}}"))
    assert patching.merge_patch(DEPLOYMENT, patch) == by_kubectl(kube, DEPLOYMENT, "merge", patch)


def patched(**patches):
    return {"kustomize": {"gate": {"deployment": patches}}}


def test_the_order_is_merge_then_json_then_strategic():
    made = render(
        **patched(
            patchesStrategicMerge=["metadata: {labels: {c: strategic}}"],
            patchesJson6902="[{op: move, from: /metadata/labels/x, path: /metadata/labels/b}, "
            "{op: replace, path: /metadata/labels/c, value: json}]",
            patches=['{"metadata": {"labels": {"a": "merge", "x": "moved", "c": "merge"}}}'],
        )
    )
    assert (
        made.deployment("gate")["metadata"]["labels"].items() >= {"a": "merge", "b": "moved", "c": "strategic"}.items()
    )


def test_patches_see_the_object_as_halyard_made_it():
    operations = """
      - {op: test, path: /metadata/labels/app.kubernetes.io~1managed-by, value: halyard}
      - {op: add, path: /spec/template/spec/containers/0/resources/limits, value: {cpu: "1"}}
      - {op: add, path: /spec/template/spec/containers/0/lifecycle/preStop, value: {sleep: {seconds: 1}}}
      - {op: add, path: /spec/template/metadata/annotations/a, value: b}
      - {op: add, path: /spec/template/spec/volumes/0/secret/defaultMode, value: 256}
      - {op: add, path: /spec/strategy/type, value: Recreate}
      - {op: remove, path: /spec/replicas}
    """
    made = render(**patched(patchesJson6902=operations))
    assert made.container("gate")["resources"] == {"limits": {"cpu": "1"}}
    assert made.deployment("gate")["spec"]["strategy"] == {"type": "Recreate"}
    assert made.pod("gate")["volumes"][0]["secret"]["secretName"] in made.named("Secret")
    assert "replicas" not in made.deployment("gate")["spec"]


def test_later_steps_find_the_main_container_behind_a_patched_in_one():
    patches = patched(patchesStrategicMerge=[in_pod("{containers: [{name: proxy, ports: [{containerPort: 8084}]}]}")])
    containers = render(profiles={"gate.server.port": 9000}, **patches).pod("gate")["containers"]
    assert [(each["name"], each["ports"][0]["containerPort"]) for each in containers] == [
        ("proxy", 8084),
        ("gate", 9000),
    ]


def test_patches_for_a_service_that_is_not_generated_are_ignored():
    assert render(kustomize={"igor": {"deployment": {"patches": ["["]}}}).objects == render().objects


@pytest.mark.parametrize(
    ("patches", "complaint"),
    [
        ({"patches": ["a: ["]}, "patches[0] is not YAML"),
        ({"patches": ["{}", "[{op: add}]"]}, "patches[1] cannot be applied: it must be a map"),
        ({"patches": ["metadata: {name: other}"]}, "metadata.name must stay spin-gate"),
        ({"patches": ["spec: {template: null}"]}, "it removes all of spec.template.spec.containers"),
        ({"patches": [in_pod("{containers: gate}")]}, "Deployment.spec.template.spec.containers must be a list"),
        ({"patchesJson6902": "op: add"}, "it must be a list of operations"),
        ({"patchesJson6902": "[{op: add, path: /a}]"}, "operation 1 needs an op"),
        ({"patchesJson6902": "[{op: remove, path: /spec/a}]"}, "operation 1 (remove /spec/a) names a place"),
        ({"patchesJson6902": "[{op: replace, path: /a/b, value: 1}]"}, "operation 1 (replace /a/b) names a place"),
        ({"patchesJson6902": "[{op: test, path: /kind, value: 1}]"}, "finds another value"),
        (
            {"patchesJson6902": str([{"op": "copy", "from": "/spec", "path": f"/spec/{n}"} for n in range(99)])},
            "too large",
        ),
        ({"patchesStrategicMerge": [in_pod("{containers: [{image: a}]}")]}, "each item of containers needs name"),
        ({"patchesStrategicMerge": ["spec: {$patch: drop}"]}, "$patch in spec must be replace or delete"),
    ],
)
def test_a_bad_patch_is_named(patches, complaint):
    problem = refusal(**patched(**patches))
    assert problem.reason == "PatchFailed"
    assert "spec.kustomize.gate.deployment.patches" in problem.message
    assert complaint in problem.message
