import base64

from tests.object_template.templates import (
    COPY,
    INVALID,
    manifest,
    source,
    template,
    wait_announced,
    wait_data,
    wait_invalid,
)
from tests.support.kube import condition, config_map, open_crd, secret


def test_an_output_follows_its_sources_with_one_write(kube, operator, gadgets):
    kube.apply(config_map("one", {"a": "1"}))
    kube.apply(config_map("two", {"b.c": "2"}))
    body = "spec: {a: '{{ .config.a }}', b: '{{ .config.in.b }}', version: {{ .environment.kubernetes.version }}}"
    sources = source("one", items={".a": "data.a"}), source("two", items={".in.b": r"{.data['b\.c']}"})
    kube.wait_ready(kube.apply(template(manifest(body, kind="Gadget", api_version=gadgets), *sources)))
    assert kube.get("Gadget/out")["spec"] == {"a": "1", "b": "2", "version": kube.client.version()}

    kube.apply(config_map("one", {"a": "changed"}))
    assert kube.wait("Gadget/out", lambda out: out["spec"]["a"] == "changed")["metadata"]["generation"] == 2


def test_a_shared_source_feeds_each_user_and_is_never_changed(kube, operator):
    shared = kube.apply(config_map("in", {"level": "info"}))
    pod = "{containers: [{name: app, image: app, env: [{name: LEVEL, value: {{ .config.data.level }} }]}]}"
    body = f"spec: {{selector: {{matchLabels: {{a: b}}}}, template: {{metadata: {{labels: {{a: b}}}}, spec: {pod} }} }}"
    app = kube.apply(template(manifest(body, kind="Deployment", api_version="apps/v1"), source("in"), name="app"))
    kube.wait_ready(kube.apply(template(COPY, source("in"))))
    kube.wait_ready(app)

    deployment = kube.get("Deployment/out")
    assert deployment["spec"]["template"]["spec"]["containers"][0]["env"] == [{"name": "LEVEL", "value": "info"}]
    assert deployment["status"]["availableReplicas"] == 1
    assert kube.get("ConfigMap/out")["data"] == {"level": "info"}
    assert kube.get(shared) == shared


def test_a_secret_is_decoded_and_binary_data_survives(kube, operator):
    binary = bytes(range(256))
    kube.apply(secret("in", {"text": "plain 😀", "binary": binary}))
    text = manifest("data: {text: {{ .config.data.text | b64dec | quote }} }")
    text += "---\n" + manifest("data: {binary: {{ .config.data.binary | b64dec | b64enc }} }", kind="Secret")
    kube.wait_ready(kube.apply(template(text, source("in", "Secret"))))
    assert kube.get("ConfigMap/out")["data"] == {"text": "plain 😀"}
    assert base64.b64decode(kube.get("Secret/out")["data"]["binary"]) == binary


def test_text_stays_text(kube, operator, gadgets):
    texts = ["{{ 7*7 }}", "{% raw %}", "yes", "010", "[1]", "123", "😀", "{{ lookup('env', 'HOME') }}"]
    spec = {text: text for text in texts} | {"number": 123, "__ansible_unsafe": "x"}
    kube.apply({"apiVersion": gadgets, "kind": "Gadget", "metadata": {"name": "in"}, "spec": spec})
    text = manifest("spec: {{- toYAML .config.spec | nindent 2 }}", kind="Gadget", api_version=gadgets)
    kube.wait_ready(kube.apply(template(text, source("in", "Gadget", {".spec": ".spec"}, gadgets))))
    assert kube.get("Gadget/out")["spec"] == spec


def test_an_optional_source_is_used_once_it_appears(kube, operator):
    text = manifest('data:\n  x: {{ index .config "x" | default "" | b64dec }}')
    sample = kube.wait_ready(kube.apply(template(text, source("in", "Secret", {".x": ".data.x"}, optional=True))))
    assert kube.get("ConfigMap/out")["data"] == {"x": ""}
    assert "recheckAt" not in sample["status"]

    kube.apply(secret("in", {"x": "here"}))
    wait_data(kube, "ConfigMap/out", {"x": "here"})

    kube.apply(secret("in", {"other": "key"}))
    assert "spec.sources[0].items[0].key \".data.x\": the field 'x' is not found" in wait_invalid(
        kube, sample, "SourceError"
    )

    kube.delete("Secret/in")
    wait_data(kube, "ConfigMap/out", {"x": ""})


def test_a_required_source_that_goes_leaves_the_output_and_is_awaited(kube, operator):
    kube.apply(config_map("in", {"a": "1"}))
    sample = kube.wait_ready(kube.apply(template(COPY, source("in"))))
    output = kube.get("ConfigMap/out")

    kube.delete("ConfigMap/in")
    message = wait_invalid(kube, sample, "SourceError")
    assert message.startswith(f"for source ConfigMap {kube.namespace}/in: it does not exist")
    assert kube.get(output) == output
    wait_announced(kube, sample, message)

    kube.apply(config_map("in", {"a": "2"}))
    mended = kube.wait_ready(sample)
    assert (condition(mended, INVALID), mended["status"]["phase"]) == ({}, "Active")
    assert kube.get(output)["data"] == {"a": "2"}


def test_a_source_whose_kind_comes_later_is_noticed(kube, operator, group):
    later = source("in", "Gadget", {".data": ".spec"}, f"{group}/v1")
    sample = kube.apply(template(COPY, later))
    assert "install its CRD" in wait_invalid(kube, sample, "SourceError")

    kube.install_crd(open_crd(group, "Gadget"))
    kube.apply({"apiVersion": f"{group}/v1", "kind": "Gadget", "metadata": {"name": "in"}, "spec": {"a": "1"}})
    wait_data(kube, "ConfigMap/out", {"a": "1"})


def test_a_selector_follows_its_members_and_leaves_out_the_templates_own_outputs(kube, operator):
    labels = {"team": "shop"}
    chosen = source(None, items={".data": ".data.port"}, selector={"matchLabels": labels})
    sample = kube.apply(template(manifest("data: {{ toJson .config.data }}", labels=labels), chosen))
    assert "no object matches the selector" in wait_invalid(kube, sample, "SourceError")

    kube.apply(config_map("a", {"port": "1"}, labels=labels))
    kube.apply(config_map("b", {"port": "2"}, labels=labels))
    kube.apply(config_map("c", {"port": "3"}))
    wait_data(kube, "ConfigMap/out", {"a": "1", "b": "2"})

    kube.patch("ConfigMap/a", {"metadata": {"labels": None}})
    wait_data(kube, "ConfigMap/out", {"b": "2"})

    kube.apply(config_map("d", labels=labels))
    assert 'key ".data.port" in d:' in wait_invalid(kube, sample, "SourceError")


def test_an_optional_selector_without_members_gives_an_empty_map(kube, operator):
    nothing = source(None, selector={"matchExpressions": [{"key": "none", "operator": "Exists"}]}, optional=True)
    kube.wait_ready(kube.apply(template(manifest("data: {count: '{{ len .config.data }}'}"), nothing)))
    assert kube.get("ConfigMap/out")["data"] == {"count": "0"}


def test_a_source_that_the_account_may_not_read_is_retried_and_is_not_invalid(kube, operator):
    kube.apply(secret("in", {"a": "hunter2"}))
    kube.service_account("tenant", [{"apiGroups": [""], "resources": ["configmaps"], "verbs": ["*"]}])
    sample = kube.apply(template(COPY, source("in", "Secret", optional=True), serviceAccountName="tenant"))
    assert f"Secret {kube.namespace}/in" in kube.wait_unready(sample, "Forbidden")
    refused = kube.get(sample)
    assert (refused["status"]["outcome"], condition(refused, INVALID)) == ("retry", {})
    assert kube.get("ConfigMap/out") is None


def test_a_source_in_a_removed_version_is_told_the_one_to_use(kube, operator):
    sample = kube.apply(template(COPY, source("door", "Ingress", api_version="extensions/v1beta1")))
    assert "use apiVersion networking.k8s.io/v1" in wait_invalid(kube, sample, "SourceError")
