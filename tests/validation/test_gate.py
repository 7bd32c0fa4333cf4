"""`validate` fails a pull request for what the server must refuse, and for nothing that it would take."""

import copy
import json
from functools import reduce

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import ApiError
from tests.cli.samples import as_yaml, bundle, entry, resource
from tests.support.kube import config_map, deployment, secret
from watchbill.errors import UserError
from watchbill.validation import documents, releases
from watchbill.validation.outputs import OutputSchemas

POD = ("spec", "template", "spec")
APP = (*POD, "containers", 0)
WEB = deployment("web")
SERVICE = resource("v1", "Service", "web", {"ports": [{"port": 80}]})
JOB = resource("batch/v1", "Job", "once", {"template": {"spec": {"containers": [{"name": "a", "image": "a"}]}}})
BINDING = config_map("system:Readers") | {"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "RoleBinding"}
BINDING = {key: value for key, value in BINDING.items() if key != "data"} | {"roleRef": {"kind": "Role", "name": "a"}}
POLICY = resource("admissionregistration.k8s.io/v1", "MutatingAdmissionPolicy", "team", {})


def edited(manifest, *path, to):
    made = copy.deepcopy(manifest)
    reduce(lambda holder, key: holder[key], path[:-1], made)[path[-1]] = to
    return made


REFUSED = [
    edited(WEB, "spec", "replicas", to="three"),
    edited(WEB, "spec", "replicas", to=-1),
    edited(WEB, *POD, to={"contaners": []}),
    edited(WEB, *POD, "containers", to=[]),
    edited(WEB, *POD, "restartPolicy", to="Never"),
    edited(WEB, *APP, to={"name": "app"}),
    edited(WEB, *APP, "name", to="my_app"),
    edited(WEB, *APP, "imagePullPolicy", to="always"),
    edited(WEB, *APP, "ports", to=[{"containerPort": 80800}]),
    edited(WEB, *APP, "resources", to={"limits": {"memory": "512MB"}}),
    edited(WEB, *APP, "env", to=[{"name": "A", "value": 1}]),
    edited(WEB, *APP, "volumeMounts", to=[{"name": "data", "mountPath": "/data"}]),
    edited(WEB, "spec", "selector", to={"matchLabels": {"app": "other"}}),
    edited(WEB, "spec", "strategy", to={"type": "Rolling"}),
    edited(WEB, "metadata", "name", to="Web"),
    edited(WEB, "metadata", "labels", to={"team": "the shop"}),
    edited(WEB, "metadata", "labels", to={"a/b/c": "d"}),
    edited(WEB, "metadata", "annotations", to={"two words": "d"}),
    edited(SERVICE, "metadata", "name", to="web.shop"),
    edited(SERVICE, "spec", "type", to="Loadbalancer"),
    edited(SERVICE, "spec", to={"selector": {"app": "web"}}),
    edited(SERVICE, "spec", "ports", to=[{"port": 80}, {"port": 443}]),
    edited(SERVICE, "spec", "ports", to=[{"port": 80, "protocol": "HTTP"}]),
    config_map("files", {"conf/app.ini": ""}),
    JOB,
]
TAKEN = [
    WEB,
    BINDING,
    edited(JOB, *POD, "restartPolicy", to="Never"),
    edited(WEB, *APP, "imagePullPolicy", to=""),
    edited(WEB, *APP, "resources", to={"limits": {"memory": "1.5Gi", "cpu": 0.5, "ephemeral-storage": "1e9"}}),
    edited(WEB, *APP, "livenessProbe", to={"httpGet": {"port": 80, "httpHeaders": [{"name": "Empty"}]}}),
    edited(WEB, *POD, "securityContext", to={"sysctls": [{"name": "net.core.somaxconn"}]}),
    edited(WEB, "metadata", "labels", to={"app.kubernetes.io/Name": "A_b.c", "empty": ""}),
    edited(WEB, "metadata", "annotations", to={"Example.com/Note": "any text"}),
    WEB | {"kind": "StatefulSet"},
    edited(SERVICE, "spec", to={"clusterIP": "None"}),
    edited(SERVICE, "spec", to={"type": "ExternalName", "externalName": "example.com"}),
    config_map("files", {".env_2-a": ""}),
]


def test_the_server_agrees_on_what_is_refused(kube):
    def is_refused(manifest):
        try:
            return not kube.cluster.apply(edited(manifest, "metadata", "namespace", to=kube.namespace), dry_run=True)
        except ApiError:
            return True

    checker = OutputSchemas([], releases.named(kube.cluster.version()))
    assert [each for each in REFUSED if not (is_refused(each) and checker.violations(each))] == []
    assert [each for each in TAKEN if is_refused(each) or checker.violations(each)] == []


def found(offline, *arguments, objects, status):
    report = offline("validate", "-o", "json", *arguments, "-", stdin=as_yaml(*objects), status=status).stdout
    return [(each["severity"], each["message"]) for each in json.loads(report)["findings"]]


def test_a_stand_in_excuses_its_own_value_and_no_other_fault(offline):
    web = edited(
        WEB, "spec", to=WEB["spec"] | {"replicas": "three", "minReadySeconds": "!{count}", "pausd": "!{count}"}
    )
    reference = {"name": "count", "resource": "sizes", "path": "data.n"}
    sizes = {"name": "sizes", "spec": {"reference": {"apiVersion": "v1", "kind": "ConfigMap", "name": "sizes"}}}
    shop = bundle("shop", sizes, entry("web", web) | {"references": [reference]})
    errors = [
        text.rpartition("Deployment web: ")[2]
        for severity, text in found(offline, objects=[shop], status=1)
        if severity == "error"
    ]
    assert sorted(errors) == [
        "spec.pausd is not a known field: did you mean paused?",
        "spec.replicas must be a whole number",
    ]


def test_plain_objects_are_checked_as_a_gitops_tool_would_send_them(offline):
    encrypted = secret("login", {}) | {"data": {"a": "ENC[AES256_GCM,data:AA==]"}, "sops": {}}
    filled_in = edited(deployment("later"), "spec", "replicas", to="${replicas}")
    partial, removed = edited(SERVICE, "spec", to={"clusterIP": "10.0.0.1"}), JOB | {"apiVersion": "batch/v1beta1"}
    objects = [encrypted, filled_in, partial, REFUSED[0], removed]
    assert found(offline, "--kubernetes-version=v1.31.4-eks-2d5f260", objects=objects, status=1) == [
        ("warning", "spec.ports is missing"),
        ("error", "spec.replicas must be a whole number"),
        ("error", "Kubernetes v1.31.4-eks-2d5f260 has no Job in batch/v1beta1: use apiVersion batch/v1"),
    ]


def test_the_version_decides_the_kinds_and_what_a_template_sees(offline):
    text = as_yaml(edited(POLICY, "metadata", "name", to="{{ .environment.kubernetes.version }}"))
    template = resource(
        "package-operator.run/v1alpha1", "ClusterObjectTemplate", "a", {"sources": [], "template": text}
    )
    assert found(offline, "--strict", objects=[template], status=0) == []
    assert "name: v1.36.0\n" in offline("render", "--kubernetes-version=1.36", "-", stdin=as_yaml(template)).stdout
    [(_, said)] = found(offline, "--kubernetes-version=1.34", objects=[template], status=1)
    assert "use apiVersion admissionregistration.k8s.io/v1beta1" in said


def test_the_version_decides_the_fields():
    sidecar = edited(WEB, *POD, "initContainers", to=[{"name": "a", "image": "a", "restartPolicy": "Always"}])
    assert [bool(OutputSchemas([], releases.named(each)).violations(sidecar)) for each in ("1.27", "1.28")] == [
        True,
        False,
    ]


@pytest.mark.parametrize("version", ["1.3", "1.999", "2.0", "latest", "1.31/../x"])
def test_an_unknown_version_is_refused(version):
    with pytest.raises(UserError, match=r"must be from 1\.\d+ to 1\.\d+"):
        releases.named(version)


@pytest.mark.parametrize(
    ("pattern", "left"),
    [
        ("charts", "app values"),
        ("./apps/charts/", "app values"),
        ("values*.yaml", "app chart"),
        ("**/charts/**", "app values"),
        ("apps/*.yaml", ""),
        ("chart", "app chart values"),
        ("repository", "app chart values"),
    ],
)
def test_excluded_files_are_not_read(tmp_path, monkeypatch, pattern, left):
    (root := tmp_path / "repository/apps/charts").mkdir(parents=True)
    for name, path in {"app": "../app.yaml", "values": "../values-eu.yaml", "chart": "Chart.yaml"}.items():
        (root / path).write_text(as_yaml(config_map(name)))
    monkeypatch.chdir(root.parents[1])
    for given in (".", "apps", str(root.parent)):
        assert sorted(ref.name for ref in documents.read([given], "a", exclude=[pattern]).objects) == left.split()


def test_an_object_that_is_to_be_adopted_needs_a_mark_against_pruning(offline):
    flux = {"labels": {"kustomize.toolkit.fluxcd.io/name": "apps"}}
    argo_safe = {"annotations": {"argocd.argoproj.io/sync-options": "Prune=false"}}
    objects = [config_map("bare"), config_map("safe", **argo_safe), config_map("fluxs", **flux, **argo_safe)]
    adopter = bundle("adopter", *(entry(name, config_map(name)) for name in ("bare", "safe", "fluxs", "new")))
    adopter["spec"]["adopt"] = True
    said = [text.partition(" when")[0] for _, text in found(offline, "--strict", objects=[*objects, adopter], status=1)]
    assert said == ["Flux or Argo CD may delete ConfigMap default/bare", "Flux may delete ConfigMap default/fluxs"]
