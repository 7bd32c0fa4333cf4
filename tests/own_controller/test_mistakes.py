"""A mistake in a role is told where its author looks, with no secret, and never widens a resource's rights."""

import copy
import json
import shutil

import pytest
import yaml

from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import Terminal
from ansible_collections.watchbill.operator.plugins.module_utils.kube.run import Run
from ansible_collections.watchbill.operator.plugins.module_utils.kube.task import Task
from ansible_collections.watchbill.operator.plugins.module_utils.template.own_role import places
from ansible_collections.watchbill.operator.plugins.module_utils.template.own_role.files import TemplateFile
from tests.cli.samples import as_yaml, bundle, entry, resource
from tests.own_controller.test_example import CRD, EXAMPLE, web_app
from tests.support import shipped
from tests.support.kube import condition, eventually, secret

LOGIN = secret("login", {"json": json.dumps({"password": "Hunter2-only"})})
PASSWORD = "(sources.defaults.data.json | b64decode | from_json).password | upper"


@pytest.fixture
def project(tmp_path):
    return shutil.copytree(EXAMPLE, tmp_path / "project")


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("a: 1\n---\nb: {{ spec.sise }}", 'a.j2, line 3: the map has no key "sise": did you mean "size"?'),
        ("a: 1\nb: {{ spek.size }}", "a.j2, line 2: 'spek' is undefined"),
        ("a: 1\n\nb: {{ spec.size | nonsense }}", "a.j2, line 3: No filter named 'nonsense'."),
        ("a: 1\n{% if %}", "a.j2, line 2: Expected an expression"),
        ("a: {{ spec.size / 0 }}", "a.j2, line 1: division by zero"),
        ("{% include 'part.j2' %}", 'part.j2, line 2: the map has no key "absent"'),
        ("{% include 'broken.j2' %}", "broken.j2, line 3: "),
        ("\n{% include 'none.j2' %}", "a.j2, line 2: there is no template none.j2"),
        (
            "{% set a = 1 %}\n{% if a %}\na: {{ a }}\n{% endif %}\nb: 1\n  c: 2\n",
            "a.j2, line 6: this is not valid YAML",
        ),
        ("{% for i in 'abc' %}\n{{ i }}: 1\n{% endfor %}\nd: 1\n  e: 2\n", "a.j2, line 5: this is not valid YAML"),
    ],
)
def test_an_error_names_the_file_and_the_line(tmp_path, text, said):
    for name, content in {"a.j2": text, "part.j2": "a: 1\nb: {{ spec.absent }}", "broken.j2": "\n\n{{ }}"}.items():
        (tmp_path / name).write_text(content)
    variables = {"spec": {"size": 1}}
    with Task(variables, variables.get, [str(tmp_path)], lambda *_: None).as_current(), pytest.raises(Terminal) as e:
        TemplateFile("a.j2").render({})
    assert str(e.value).startswith(said)


def test_an_imported_or_included_file_keeps_nothing_of_an_earlier_resource(tmp_path):
    (tmp_path / "names.j2").write_text("{% set name = spec.name %}")
    (tmp_path / "part.j2").write_text("c: {{ 'x' ~ spec.name }}")
    (tmp_path / "a.j2").write_text(
        "{% from 'names.j2' import name %}a: {{ name }}\nb: [{% for i in spec.name %}{{ i }}, {% endfor %}]\n"
        "{% include 'part.j2' without context %}"
    )
    for name in ("a", "bc"):
        variables = {"spec": {"name": name}}
        with Task(variables, variables.get, [str(tmp_path)], lambda *_: None).as_current():
            assert TemplateFile("a.j2").render({}) == [{"a": name, "b": list(name), "c": f"x{name}"}]


def test_previews_tell_each_mistake_and_show_nothing_made_from_a_secret(offline, project):
    role = project / "roles/webapp"
    edit(role / "tasks/main.yml", "kind: ConfigMap", "kind: Secret")
    edit(role / "tasks/main.yml", "| default('')", "")
    (role / "templates/configmap.yaml.j2").write_text(
        "{% set name = reconcile_resource.metadata.name %}\n"
        f"{{% if name == 'key' %}}{{{{ {{}}[{PASSWORD}] }}}}{{% endif %}}\n"
        f"{{apiVersion: v1, kind: ConfigMap, metadata: {{name: {{{{ name }}}} }}, data: {{a: {{{{ {PASSWORD} }}}} }} }}"
    )
    (role / "templates/status.yaml.j2").write_text(
        "late: {{ outputs.Deployment[reconcile_resource.metadata.name].status.conditions[0] }}\n"
        "{% if reconcile_resource.metadata.name == 'leak' %}\nleak: {{ sources.defaults.data.json }}\n{% endif %}\n"
    )
    apps = [web_app(name, defaultsFrom="login") for name in ("good", "key", "leak")]
    text = as_yaml(LOGIN, *apps, web_app("unset"), web_app("absent", defaultsFrom="other"))
    result = offline("render", "--watches-file", project / "watches.yaml", "-", stdin=text, status=1)
    assert "hunter2" not in result.output.lower() and "a: '***'" in result.stdout.replace('"', "'")
    key, leak, unset, absent = result.stderr.splitlines()
    assert key.endswith('error: WebApp key: configmap.yaml.j2, line 2: the map has no key "***"')
    assert "error: WebApp leak: status.yaml.j2, line 3: a status template sees only the name of a Secret" in leak
    assert (
        "error: WebApp unset: the variable reconcile_sources cannot be evaluated" in unset and "defaultsFrom" in unset
    )
    assert "error" not in absent and "Secret other" in absent


def test_a_syntax_error_is_not_masked_beside_a_secret(offline, project):
    edit(project / "roles/webapp/tasks/main.yml", "kind: ConfigMap", "kind: Secret")
    edit(project / "roles/webapp/templates/status.yaml.j2", "{% endif %}", "")
    text = as_yaml(LOGIN, web_app(defaultsFrom="login"))
    said = offline("validate", "--watches-file", project / "watches.yaml", "-", stdin=text, status=1).stdout
    assert "'elif' or 'else' or 'endif'" in said


MANIFESTS = """kind: Service
spec:
  replicas: 1
---
kind: Deployment
spec:
  template:
    spec:
      replicas: 2
      containers:
        - name: a
          {% if b %}
          image: b
          {% endif %}
        - name: c
  replicas: 3
"""


@pytest.mark.parametrize(
    ("kind", "path", "place"),
    [
        ("Service", ["spec", "replicas"], "a.j2, line 3: "),
        ("Deployment", ["spec", "replicas"], "a.j2, line 16: "),
        ("Deployment", ["spec", "template", "spec", "containers", 0, "image"], "a.j2, line 13: "),
        ("Deployment", ["spec", "template", "spec", "containers", 1, "name"], "a.j2, line 10: "),
        ("Deployment", ["spec", "selector"], "a.j2, line 6: "),
        ("Deployment", ["spec", "template", "spec", "containers", 0, "name"], "a.j2, line 10: "),
        ("Printed", ["spec"], "a.j2: "),
    ],
)
def test_a_field_is_placed_as_far_as_the_template_spells_out_its_path(kind, path, place):
    run, manifest = Run({}, {}), {"kind": kind, "metadata": {"name": "a"}}
    run.state(places.Origins).add(manifest, "a.j2", MANIFESTS)
    assert places.place_of(manifest, path, run) == place


def test_no_file_is_named_where_two_make_an_object_of_that_kind_and_name():
    run, manifest = Run({}, {}), {"kind": "Service", "metadata": {"name": "a"}}
    for name in ("a.j2", "b.j2", "a.j2"):
        run.state(places.Origins).add(manifest, name, MANIFESTS)
    assert places.place_of(manifest, ["spec"], run) == ""


def test_validate_places_a_field_that_the_schema_lacks_in_its_template(offline, project):
    edit(project / "roles/webapp/templates/deployment.yaml.j2", "  replicas:", "  replicaz:")
    said = offline("validate", "--watches-file", project / "watches.yaml", "-", stdin=as_yaml(web_app()), status=1)
    assert "deployment.yaml.j2, line 7: Deployment shop: spec.replicaz is not a known field" in said.stdout


def test_the_operator_reports_mistakes_and_lends_no_rights_whatever_the_crd_lacks(
    kube, sandbox, start_operator, project
):
    group = f"{kube.namespace}.example.com"
    [watch] = yaml.safe_load((project / "watches.yaml").read_text())
    packaged = yaml.safe_load((EXAMPLE.parents[1] / "watches.yaml").read_text())
    entries = [each for each in packaged if each["kind"] == "Bundle"]
    for kind in ("Typo", "Refused", "Broken", "Uncategorised", "Fieldless"):
        crd, role = copy.deepcopy(CRD), project / "roles" / kind.lower()
        crd["metadata"]["name"], crd["spec"]["group"] = f"{role.name}s.{group}", group
        crd["spec"]["names"] = {"kind": kind, "plural": f"{role.name}s"}
        fields = crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]
        del fields["status"]["default"]
        if kind == "Fieldless":
            crd["spec"]["names"]["categories"] = ["watchbill"]
            del fields["spec"]["properties"]["serviceAccountName"]
        kube.install_crd(crd)
        shutil.copytree(project / "roles/webapp", role)
        edit(role / "tasks/main.yml", "example.com/v1", f"{group}/v1")
        edit(role / "tasks/main.yml", "WebApp", kind)
        finalizer = watch["finalizer"] | {"role": role.name}
        entries.append(watch | {"group": group, "kind": kind, "role": role.name, "finalizer": finalizer})
    edit(project / "roles/typo/templates/deployment.yaml.j2", "spec.replicas", "spec.replicaz")
    edit(project / "roles/refused/templates/deployment.yaml.j2", "  replicas:", "  replicaz:")
    edit(project / "roles/broken/tasks/main.yml", "- name:", "- ansible.builtin.fail: {msg: at once}\n- name:")
    (project / "watches.yaml").write_text(yaml.dump(entries))
    rules = [{"apiGroups": [group], "resources": ["*"], "verbs": ["*"]}]
    shipped.grant(shipped.admin(sandbox), kube.namespace, rules)
    operator = start_operator(f"--watches-file={project / 'watches.yaml'}")

    def app(kind):
        return resource(f"{group}/v1", kind, kind.lower(), {"image": "example.invalid/app:1"})

    try:
        said = 'deployment.yaml.j2, line 7: the map has no key "replicaz": did you mean "replicas"?'
        assert condition(kube.wait_condition(kube.apply(app("Typo")), "Ready", "False"))["message"] == said
        eventually(lambda: [each for each in operator.records("run finished", name="typo") if said in each["message"]])
        rejected = condition(kube.wait_condition(kube.apply(app("Refused")), "Ready", "False", "Rejected"))["message"]
        assert rejected.startswith("deployment.yaml.j2, line 7: ") and ".spec.replicaz" in rejected
        broken = kube.wait_condition(kube.apply(app("Broken")), "Ready", "False", "RunFailed")
        assert "at once" in condition(broken)["message"]

        kube.service_account("limited", rules)
        for kind in ("Uncategorised", "Fieldless"):
            parent = bundle(kind.lower(), entry("child", app(kind)))
            parent["spec"]["serviceAccountName"] = "limited"
            kube.apply(parent)
        refused = kube.wait_condition(app("Uncategorised"), "Ready", "False", "AccountRequired")
        assert "spec.serviceAccountName: limited" in condition(refused)["message"]
        kube.wait("Bundle/fieldless", lambda obj: "serviceAccountName" in condition(obj).get("message", ""))
        assert kube.list("Deployment") == []
    finally:
        operator.stop()
        for kind in ("Typo", "Refused", "Broken", "Uncategorised", "Bundle"):
            for obj in kube.list(kind):
                kube.patch(obj, {"metadata": {"finalizers": None}})


@pytest.mark.parametrize(
    ("manifests", "said"),
    [
        ("query('watchbill.operator.manifests', 'typo.j2')", 'typo.j2, line 2: the map has no key "replicaz"'),
        ("query('ansible.builtin.template', 'typo.j2') | map('from_yaml') | list", "typo.j2, line 2: "),
        ("query('watchbill.operator.manifests', 'key.j2')", 'key.j2, line 1: the map has no key "***"'),
        ("[('a: [' ~ password) | from_yaml]", "the variable reconcile_manifests cannot be evaluated"),
    ],
    ids=["ours", "ansibles", "secret-key", "secret-text"],
)
def test_a_mistake_in_a_list_of_manifests_is_told_too(offline, project, manifests, said):
    role = project / "roles/webapp"
    [whole] = yaml.safe_load((role / "tasks/main.yml").read_text())
    whole["vars"]["reconcile_manifests"] = f"{{{{ {manifests} }}}}"
    imported = whole["ansible.builtin.import_role"]
    steps = [
        whole | {"ansible.builtin.import_role": imported | {"tasks_from": name}} for name in ("begin", "sync", "finish")
    ]
    (role / "tasks/main.yml").write_text(yaml.dump(steps))
    (role / "defaults/main.yml").write_text("password: Hunter2-only")
    (role / "templates/typo.j2").write_text("a: 1\nb: {{ reconcile_resource.spec.replicaz }}")
    (role / "templates/key.j2").write_text("a: {{ {}[password] }}")
    told = offline(
        "validate", "--watches-file", project / "watches.yaml", "-", stdin=as_yaml(web_app()), status=1
    ).output
    assert said in told and "Hunter2" not in told and ("replicaz" in told) == ("typo" in manifests)
