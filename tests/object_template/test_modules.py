"""The modules on their own, in anyone's playbook."""

import json

from tests.object_template.templates import manifest, source, template
from tests.support.kube import condition, config_map
from tests.support.playbooks import call_module, run_tasks


def test_sources_and_render_work_together_in_and_out_of_process(kube, sandbox, tmp_path):
    kube.apply(config_map("in", {"level": "{{ debug }}"}))
    (tmp_path / "text").write_text("a: {{ .config.data.level | quote }}\nb: {{ .environment.kubernetes.version }}")
    read = {"namespace": kube.namespace, "sources": [source("in")], "probe_environment": True}
    render = {"template": "{{ lookup('ansible.builtin.file', 'text') }}", "variables": "{{ inputs.variables }}"}
    save = {"content": "{{ [here.manifests, packed.manifests] | to_json }}", "dest": str(tmp_path / "result")}
    tasks = [
        {"watchbill.operator.template_sources": read, "register": "inputs"},
        {"watchbill.operator.template_render": render, "register": "here"},
        # An async task is packed up and run as on a remote host.
        {"watchbill.operator.template_render": render, "register": "packed", "async": 120, "poll": 1},
        {"ansible.builtin.copy": save},
    ]
    done = run_tasks(sandbox, tmp_path, tasks, env={"ANSIBLE_ASYNC_DIR": str(tmp_path)})
    assert done.returncode == 0, done.stdout
    assert json.loads((tmp_path / "result").read_text()) == [[{"a": "{{ debug }}", "b": kube.client.version()}]] * 2


def test_alone_a_mistake_fails_the_task(kube, sandbox):
    rendered = call_module("template_render", template="{{ absent }}", engine="jinja2")
    assert (rendered["failed"], rendered["reason"]) == (True, "TemplateError")
    read = call_module("template_sources", kubeconfig=str(sandbox.kubeconfig), sources=[source("in")])
    assert (read["failed"], read["reason"]) == (True, "SourceError")
    assert "needs a namespace" in read["msg"]


def test_the_role_previews_in_check_mode(kube, sandbox, no_operator, tmp_path):
    sample = kube.apply(template(manifest("data: {a: previewed}")))
    role = {"ansible.builtin.import_role": {"name": "watchbill.operator.object_template"}}
    named = {"ansible_operator_meta": {"name": "sample", "namespace": kube.namespace}}
    done = run_tasks(sandbox, tmp_path, [role | {"vars": named}], "--check", "--diff")
    assert done.returncode == 0, done.stdout
    assert "previewed" in done.stdout
    assert (kube.writes(), kube.get("ConfigMap/out"), condition(kube.get(sample))) == ([], None, {})
