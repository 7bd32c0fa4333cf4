"""The rules of `forEach` that need no cluster: the limit, claims on objects, and the warning about unquoted values."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.file_cluster import as_stored
from ansible_collections.watchbill.operator.plugins.module_utils.kube.run import Run
from ansible_collections.watchbill.operator.plugins.module_utils.template.fleet import claims, quoting
from tests.object_template.fleets import fleet, team
from tests.support.playbooks import call_module

MEMBERS, OBJECTS = st.sampled_from("abcd"), st.sampled_from("wxyz")


@pytest.mark.slow
def test_one_member_past_the_limit_is_refused_before_any_is_rendered(tmp_path):
    objects = [fleet(), *(team(f"t{number}", workers="1") for number in range(5001))]
    stored = [as_stored(obj | {"metadata": obj["metadata"] | {"namespace": "shop"}}) for obj in objects]
    (tmp_path / "objects.json").write_text(json.dumps(stored))
    result = call_module(
        "reconcile_begin",
        host=f"files:{tmp_path / 'objects.json'}",
        api_version=objects[0]["apiVersion"],
        kind="ObjectTemplate",
        resource={"name": "sample", "namespace": "shop"},
        finalizer="package-operator.run/cached",
        check_mode=True,
    )
    for stage in ("template_sources", "template_render"):
        result = call_module(stage, run=result["run"], check_mode=True)
    run = Run.decode(result["run"])
    assert "5001 ConfigMap objects match, and the limit is 5000 members" in run.problems[0].message
    assert (run.outputs, [entry["kind"] for entry in run.reads.values()]) == ([], ["ConfigMap"])


@given(st.dictionaries(MEMBERS, st.sets(OBJECTS)), st.dictionaries(OBJECTS, MEMBERS), st.sets(MEMBERS))
def test_no_object_goes_to_two_members_or_is_taken_from_one_that_may_want_it(wanted, current, skipped):
    members = skipped | wanted.keys()
    lost = claims.lost_claims(wanted, current, members)
    granted = [(obj, member) for member, objects in wanted.items() if member not in lost for obj in objects]
    assert len(dict(granted)) == len(granted)
    for obj, member in granted:
        holder = current.get(obj, member)
        assert holder == member or holder not in members or obj not in wanted.get(holder, {obj})
    # Once the winners' objects are live, the next run decides the same.
    assert claims.lost_claims(wanted, current | dict(granted), members).keys() == lost.keys()


def test_a_free_object_goes_to_the_oldest_member_that_can_have_all_it_wants():
    wanted = {"oldest": {"free", "held"}, "middle": {"free"}, "youngest": {"free"}}
    lost = claims.lost_claims(wanted, {"held": "skipped"}, {*wanted, "skipped"})
    assert lost == {"oldest": ("held", "skipped"), "youngest": ("free", "middle")}


@pytest.mark.parametrize(
    ("engine", "text"),
    [
        ("go", "{{ .item.spec.image }}"),
        ("go", '"{{ $.item.metadata.annotations.note }}"'),
        ("go", "{{ .item.spec.image | squote }}"),
        ("go", '{{ index .item.metadata.labels "a" | default "b" }}'),
        ("go", '{{ dig "item" "spec" "image" "" . }}'),
        ("go", "{{ quote .item.spec.image | replace `a` `b` }}"),
        ("go", "{{ .item.spec.file | nindent 4 }}"),
        ("go", "{{ $spec := .item.spec }}{{ $image := $spec.image }}{{ $image }}"),
        ("go", "{{ range $k, $v := .item.data }}{{ $k }}: {{ $v | quote }}{{ end }}"),
        ("go", "{{- with .item.spec }}{{ if .a }}{{ end }}{{ .image -}}{{ end }}"),
        ("go", '{{ define "x" }}{{ .image }}{{ end }}{{ include "x" .item.spec }}'),
        ("jinja2", "{{ item.spec.image }}"),
        ("jinja2", "'{{- item['spec'].image | default('a') -}}'"),
        ("jinja2", "{{ item.spec.a ~ item.spec.b | to_json }}"),
        ("jinja2", "{{ item.spec.a if config.on else 'b' | to_json }}"),
        ("jinja2", "{% set spec = item.spec %}{% set image = spec.image %}{{ image }}"),
        ("jinja2", "{% for k, v in item.data.items() %}{{ k }}: {{ v | to_json }}{% endfor %}"),
        ("jinja2", "{% macro m(x) %}{{ x }}{% endmacro %}{{ m(item.spec.a) }}"),
        ("jinja2", "{{ item.data | default({}) | join(',') }}"),
    ],
)
def test_an_unquoted_value_of_a_member_is_warned_of(engine, text):
    (warning,) = quoting.warnings(f"a: 1\nb: {text}", engine)
    assert warning.startswith("spec.template, line 2: {{")


@pytest.mark.parametrize(
    ("engine", "text"),
    [
        ("go", "{{ .item.metadata.name }}-{{ $.item.metadata.namespace }} {{ .config.item }} {{/* .item.spec */}}"),
        ("go", '{{ .item.spec.a | quote }} {{ toJson .item.spec }} {{ printf "%s|x" .item.spec.a | quote }}'),
        ("go", "{{ .item.spec | toYAML | nindent 2 }} {{ .item.spec.n | int }} {{ quote (.item.spec.a | upper) }}"),
        ("go", "{{ if .item.spec.a }}{{ .config.a }}{{ else if .item.spec.b }}{{ end }}"),
        ("go", "{{ with .item.spec }}{{ .a | quote }}{{ $.config.a }}{{ end }}{{ .config.a }}"),
        ("go", "{{ $n := .item.spec.n | int }}{{ $n }}{{ $name := .item.metadata.name }}{{ $name }}"),
        ("jinja2", "{{ item.metadata.name }} {{ config.item }} {# {{ item.spec.a }} #} {{ 'item' }}"),
        ("jinja2", "{{ item.spec.a | to_json }} {{ ('x' ~ item.spec.a) | to_json }} {{ item.spec.n | int + 1 }}"),
        ("jinja2", "{{ item.spec | to_yaml | indent(2) }} {{ item.spec.tls is defined }}"),
        ("jinja2", "{{ 'a' if item.spec.a and item.spec.b else 'b' }} {{ item.spec.a | bool | ternary('a', 'b') }}"),
        ("jinja2", "{% set name = item.metadata.name %}{{ name }}{% if item.spec.a %}{% endif %}"),
    ],
)
def test_a_quoted_or_harmless_value_is_not(engine, text):
    assert quoting.warnings(text, engine) == []


def test_the_name_of_an_rbac_object_can_hold_any_text():
    assert quoting.warnings("{{ item.metadata.name }}", "jinja2", "rbac.authorization.k8s.io/v1")


def test_warnings_are_bounded():
    assert len(quoting.warnings("{{ item.a }}" * 1000, "jinja2")) == 10
