"""Once a resource has read a Secret, parts of its values are masked too, while fields and rules stay readable."""

import json

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.cache import read_set
from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import Terminal
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Ref, secret_values
from ansible_collections.watchbill.operator.plugins.module_utils.kube.report import masking
from ansible_collections.watchbill.operator.plugins.module_utils.kube.run import Output, Run
from ansible_collections.watchbill.operator.plugins.module_utils.template import renderer
from tests.support.kube import condition, config_map, secret
from tests.support.templates import making, source

VALUES = {
    "json": json.dumps({"user": "u", "password": 'Js0n!"CANARY', "word": "lowercanary", "pin": 73916482}),
    "url": "postgres://u:Ur1!CANARY@db/x",
}
LOGIN = secret("login", VALUES, namespace="shop", uid="u", resourceVersion="1")
PART = "(.config.json | b64dec | fromJson)"


def run_of(template, *manifests, read=LOGIN, kind="ObjectTemplate"):
    run = Run({"kind": kind, "metadata": {"name": "t", "namespace": "shop"}, "spec": {"template": template}}, {})
    entry = read_set.object_entry(Ref.of(read), read)
    run.snapshot.reads[read_set.key_of(entry)] = entry
    run.keep_secret(*secret_values(read))
    run.plan.outputs = [Output(manifest, ref=Ref.of(manifest)) for manifest in manifests]
    return run


def diff_of(run, before, after):
    sides = masking.scrubbed_pair(config_map("c", before), config_map("c", after), masking.scrubber_for(run))
    return tuple(side["data"] for side in sides)


@pytest.mark.parametrize(
    ("engine", "template", "kept"),
    [
        ("go", f'{{{{ fail (printf "bad login %s" {PART}.word) }}}}', "fail: bad login ***"),
        ("go", f"{{{{ fail ({PART}.password | upper | b64enc) }}}}", "fail: ***"),
        ("go", f"{{{{ range {PART}.word }}}}{{{{ end }}}}", "iterate over string"),
        ("go", f"{{{{ semver ({PART}.word | upper) }}}}", "semver"),
        ("go", f'{{{{ mustRegexMatch (print "(" {PART}.word) "" }}}}', "mustRegexMatch"),
        ("go", f"{{{{ {PART}.absent }}}}", 'the map has no key "absent"'),
        ("go", f"a: [{{{{ {PART}.password }}}}", "not valid YAML"),
        ("jinja2", "{{ config[(config.json | b64decode | from_json).word] }}", 'the map has no key "***"'),
        ("jinja2", "{{ fail((config.url | b64decode).split('@')[0]) }}", "fail: ***"),
    ],
)
def test_what_an_engine_quotes_is_masked(engine, template, kept):
    run = run_of(template)
    with pytest.raises(Terminal) as failure:
        renderer.render(template, engine, {"config": LOGIN["data"]})
    run.problems.append(failure.value.problem)
    message = masking.scrubber_for(run).text(str(failure.value))
    assert "canary" not in message.lower()
    assert kept in message


@pytest.mark.parametrize(
    ("said", "shown"),
    [
        (
            'labels: Invalid value: "JS0N!\\"CANARY": must be alphanumeric',
            'labels: Invalid value: "***": must be alphanumeric',
        ),
        ('the password JS0N!"CANARY is weak', "the password *** is weak"),
        ("the password lowercanary is weak", "the password *** is weak"),
        ("the login 'u:Ur1!CAN...' is unknown", "the login '***' is unknown"),
        ("data[Ur1!CANARY]: too long", "data[***]: too long"),
        ("spec.port: Invalid value: 73916482: too large", "spec.port: Invalid value: ***: too large"),
        ('Unsupported value: "Nodeport": supported values: "ClusterIP", "NodePort"', None),
        ('User "system:serviceaccount:shop:a" cannot get resource "password" in API group ""', None),
        ("a valid label (e.g. 'MyValue',  or '7391', regex used for validation is '([A-Z])?')", None),
        ("ConfigMap shop/postgres: the value is not valid", None),
    ],
)
def test_what_a_server_quotes_is_masked(said, shown):
    rendered = {"a": 'JS0N!"CANARY', "b": "lowercanary", "c": 73916482, "d": "value", "type": "Nodeport"}
    run = run_of("type: Nodeport", config_map("postgres", rendered, namespace="shop"))
    assert masking.scrubber_for(run).text(said) == (shown or said)


def test_a_diff_shows_only_the_templates_own_text():
    template = "level: info\ndsn: postgres://{{ .a }}@db\nfile: |\n  user = app\n  password = {{ .b }}\n"
    new = {"level": "info", "dsn": "postgres://Ur1!CANARY@db", "file": "user = app\npassword = LOWERCANARY\n"}
    old = {"level": "info", "dsn": "postgres://0ld@db", "dropped": "older secret"}
    assert diff_of(run_of(template, config_map("c", new)), old, new) == (
        {"level": "info", "dsn": "postgres://*** (before)", "dropped": "***"},
        {"level": "info", "dsn": "postgres://*** (after)", "file": "user = app\npassword = ***\n"},
    )


def test_a_key_that_is_part_of_a_secret_is_masked():
    new = {"lowercanary": "x"}
    assert diff_of(run_of("{{ .a }}: x", config_map("c", new)), {}, new)[1] == {"***": "x"}


def test_the_value_of_a_source_that_is_being_dropped_stays_masked():
    run = run_of("a: plain", config_map("c", {"a": "plain"}))
    run.resource["status"], run.snapshot.reads, run.secrets = {"observed": list(run.snapshot.reads.values())}, {}, []
    assert diff_of(run, {"a": "Ur1!CANARY"}, {"a": "plain"}) == ({"a": "***"}, {"a": "plain"})


def test_nothing_is_masked_for_a_resource_that_read_no_secret_unless_its_input_came_from_one():
    new = {"a": "LOWERCANARY"}
    run = run_of("a: {{ .a }}", config_map("c", new), read=config_map("settings", namespace="shop"))
    assert diff_of(run, {}, new)[1] == new
    masking.pass_secrets_on(run_of(""), run)
    assert diff_of(run, {}, new)[1] == {"a": "***"}


def test_a_roles_own_text_is_not_taken_for_a_secret():
    new = {"a": "from the role"}
    assert diff_of(run_of("", config_map("c", new), kind="SpinnakerService"), {}, new)[1] == new


@pytest.mark.parametrize(
    ("field", "kept"),
    [("name: o, labels: {a: %s}", "metadata.labels: Invalid value"), ("name: %s", "metadata.name: Invalid value")],
)
def test_a_rejected_part_reaches_neither_status_nor_events_nor_the_log(kube, operator, field, kept):
    kube.apply(secret("login", VALUES))
    resource = making("t", sources=[source("login", ".data.json", ".json", kind="Secret")])
    metadata = field % f"{{{{ {PART}.password | quote }}}}"
    resource["spec"]["template"] = f"apiVersion: v1\nkind: ConfigMap\nmetadata: {{ {metadata} }}"
    kube.apply(resource)
    failed = kube.wait_condition(resource, "Ready", "False", "Rejected")
    assert kept in condition(failed)["message"]
    operator.settle()
    everything = [failed["status"], kube.events(resource), operator.runs(kube.namespace)]
    assert all(everything)
    assert "CANARY" not in json.dumps(everything)


def test_a_members_name_stays_readable():
    made = config_map("app", {"dsn": "lowercanary-1"}, namespace="team-10", annotations={"member": "team-10/web-1"})
    run = run_of("", made, kind="ClusterObjectTemplate")
    run.outputs[0].label, run.status = "team-10/web-1", {"members": {"unready": [{"name": "team-1"}]}}
    said = 'team-10/web-1: namespaces "team-10" refuses lowercanary-1; team-1: no key'
    assert masking.scrubber_for(run).text(said) == said.replace("lowercanary-1", "***")
