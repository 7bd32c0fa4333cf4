import json

from tests.object_template.templates import COPY, manifest, source, template, wait_data, wait_invalid
from tests.support.kube import config_map, deployment, eventually, open_crd, own_annotations

CACHE_LABEL = {"package-operator.run/cache": "True"}


def test_a_template_owns_its_output_and_takes_only_that_with_it(kube, operator):
    kube.apply(config_map("in", {"a": "1"}))
    sample = kube.wait_ready(kube.apply(template(COPY, source("in"))))
    assert sample["metadata"]["finalizers"] == ["package-operator.run/cached"]
    named = {"group": "", "version": "v1", "kind": "ConfigMap", "name": "out", "namespace": kube.namespace}
    assert sample["status"]["controllerOf"] == named
    metadata = kube.get("ConfigMap/out")["metadata"]
    assert metadata["labels"] == CACHE_LABEL
    assert [(owner["name"], owner["controller"]) for owner in metadata["ownerReferences"]] == [("sample", True)]

    kube.delete(sample)
    kube.wait_gone(sample)
    kube.wait_gone("ConfigMap/out")
    assert kube.names("ConfigMap") == {"in"}


def test_a_broken_template_can_be_deleted_and_can_orphan_its_output(kube, operator):
    kube.wait_ready(kube.apply(template(manifest("data: {a: b}"))))
    sample = kube.apply(template("{{ fail `broken` }}", deletionPolicy="Orphan"))
    wait_invalid(kube, sample, "TemplateError")
    kube.delete(sample)
    kube.wait_gone(sample)
    assert "ownerReferences" not in kube.get("ConfigMap/out")["metadata"]


def test_drift_is_repaired_and_a_settled_template_writes_nothing(kube, operator):
    sample = kube.wait_ready(kube.apply(template(manifest("data: {a: b}"))))
    kube.patch("ConfigMap/out", {"data": {"a": "edited"}})
    first = wait_data(kube, "ConfigMap/out", {"a": "b"})
    kube.delete(first)
    kube.wait(first, lambda again: again["metadata"]["uid"] != first["metadata"]["uid"])

    operator.settle()
    before, runs = kube.writes(), len(operator.runs(kube.namespace))
    kube.patch(sample, {"metadata": {"annotations": {"note": "asks for a run"}}})
    eventually(lambda: len(operator.runs(kube.namespace)) > runs)
    operator.settle()
    assert kube.writes() == before


def test_what_others_add_survives_and_what_the_template_drops_goes(kube, operator):
    first = manifest("data: {a: '1', b: '1'}", labels={"kept": "1", "dropped": "1"}, annotations={"dropped": "1"})
    kube.wait_ready(kube.apply(template(first)))
    other = kube.apply(config_map("other"))
    owner = {"apiVersion": "v1", "kind": "ConfigMap", "name": "other", "uid": other["metadata"]["uid"]}
    foreign = {"annotations": {"theirs": "1"}, "finalizers": ["example.test/hold"], "ownerReferences": [owner]}
    kube.apply(config_map("out", labels={"theirs": "1", "kept": "edited"}, **foreign), manager="someone")

    kube.wait_ready(kube.apply(template(manifest("data: {a: '2'}", labels={"kept": "2"}))))
    output = kube.get("ConfigMap/out")
    metadata = output["metadata"]
    assert output["data"] == {"a": "2"}
    assert metadata["labels"] == {"kept": "2", "theirs": "1"} | CACHE_LABEL
    assert (own_annotations({"metadata": metadata}), metadata["finalizers"]) == (
        foreign["annotations"],
        foreign["finalizers"],
    )
    assert owner in metadata["ownerReferences"]


def test_a_scaled_deployment_keeps_its_replicas_and_a_job_is_accepted_again(kube, operator):
    pod = {"restartPolicy": "Never", "containers": [{"name": "job", "image": "job"}]}
    job = manifest(f"spec: {json.dumps({'suspend': True, 'template': {'spec': pod}})}", "job", "Job", "batch/v1")

    def release(image):
        return kube.apply(template(f"{json.dumps(deployment('app', image))}\n---\n{job}"))

    release("app:1")
    kube.patch(kube.wait("Deployment/app"), {"spec": {"replicas": 3}})
    first_job = kube.wait("Job/job")
    release("app:2")
    app = kube.wait("Deployment/app", lambda app: app["spec"]["template"]["spec"]["containers"][0]["image"] == "app:2")
    assert app["spec"]["replicas"] == 3
    assert kube.get(first_job)["metadata"]["uid"] == first_job["metadata"]["uid"]


def test_documents_are_outputs_and_are_pruned_when_no_longer_rendered(kube, operator):
    kube.apply(config_map("in", {"a": "", "b": ""}))
    each = "{{ range $name, $_ := .config.data }}\n---\n" + manifest("", "out-{{ $name }}") + "{{ end }}"
    sample = kube.wait_ready(kube.apply(template(each, source("in"))))
    assert kube.names("ConfigMap") == {"in", "out-a", "out-b"}

    kube.apply(config_map("in", {"b": "", "c": ""}))
    eventually(lambda: kube.names("ConfigMap") == {"in", "out-b", "out-c"})
    kube.wait(sample, lambda found: found["status"]["controllerOf"]["name"] == "out-b")

    assert "rendered nothing" in wait_invalid(kube, kube.apply(template("# nothing")), "TemplateError")
    assert kube.names("ConfigMap") == {"in", "out-b", "out-c"}

    emptied = kube.wait_ready(kube.apply(template("{kind: List, items: []}")))
    assert kube.names("ConfigMap") == {"in"}
    assert "controllerOf" not in emptied["status"]


def test_an_output_whose_kind_comes_later_is_made_then(kube, operator, group):
    sample = kube.apply(template(manifest("", kind="Gadget", api_version=f"{group}/v1")))
    assert "does not serve Gadget" in wait_invalid(kube, sample, "SourceError")
    kube.install_crd(open_crd(group, "Gadget"))
    kube.wait_ready(sample)
    assert kube.get("Gadget/out")


def test_ready_waits_for_every_output(kube, operator):
    def release(image):
        return kube.apply(template(f"{manifest('')}---\n{json.dumps(deployment('app', image))}"))

    assert f"Deployment {kube.namespace}/app is not ready" in kube.wait_unready(release("app:unready"), "Progressing")
    assert kube.wait_ready(release("app:1"))["status"]["phase"] == "Active"


def test_jinja2_is_an_engine_too(kube, operator):
    kube.apply(config_map("in", {"a": "{{ 7*7 }} 😀", "b": "no"}))
    body = (
        "data:\n{% for key, value in config.data.items() %}\n  {{ key | upper }}: {{ value | to_json }}\n{% endfor %}"
    )
    body += "\n  version: {{ environment.kubernetes.version }}"
    kube.wait_ready(kube.apply(template(manifest(body), source("in"), engine="jinja2")))
    assert kube.get("ConfigMap/out")["data"] == {"A": "{{ 7*7 }} 😀", "B": "no", "version": kube.client.version()}


def test_one_watch_serves_all_users_of_a_kind_and_stops_with_the_last(kube, operator, gadgets):
    def watches():
        return operator.metric("watchbill_cache_watches", api_version=gadgets, kind="Gadget")

    def user(name):
        kube.apply({"apiVersion": gadgets, "kind": "Gadget", "metadata": {"name": name}, "spec": {"a": "1"}})
        text = manifest("data: {{ toJson .config.data }}", name)
        return kube.wait_ready(
            kube.apply(template(text, source(name, "Gadget", {".data": ".spec"}, gadgets), name=name))
        )

    one, two = user("one"), user("two")
    operator.settle()
    assert watches() == 1
    runs = operator.runs(kube.namespace, "two")
    kube.patch("Gadget/one", {"spec": {"a": "2"}})
    wait_data(kube, "ConfigMap/one", {"a": "2"})
    operator.settle()
    assert operator.runs(kube.namespace, "two") == runs

    kube.delete(one)
    kube.wait_gone(one)
    kube.patch("Gadget/two", {"spec": {"a": "3"}})
    wait_data(kube, "ConfigMap/two", {"a": "3"})
    kube.delete(two)
    eventually(lambda: watches() is None)


def test_an_object_that_the_server_takes_for_a_list_is_refused_for_good(kube, operator, gadgets):
    sample = kube.apply(template(manifest("items: [{a: b}]", kind="Gadget", api_version=gadgets)))
    assert "is not a list" in kube.wait_unready(sample, "Rejected")
    assert kube.get(sample)["status"]["outcome"] == "terminal"
