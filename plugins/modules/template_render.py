from __future__ import annotations

DOCUMENTATION = r"""
module: template_render
short_description: Render a Go or Jinja2 template into Kubernetes manifests
version_added: 0.1.0
description:
  - Renders in a child process with limits on time and memory, and reads the result as Kubernetes reads YAML.
    The template can reach no file, environment variable or Python object. No cluster is contacted.
  - With O(run), it renders the ObjectTemplate with what M(watchbill.operator.template_sources) read, and the
    manifests become the run's next batch. With C(spec.forEach), it lists the members and renders each one that changed.
extends_documentation_fragment:
  - watchbill.operator.stage
  - watchbill.operator.stage.connection
  - watchbill.operator.stage.run
options:
  template:
    description:
      - The template's text. Required without O(run).
      - Mark it C(!unsafe), or read it with the file lookup, so that Ansible leaves its braces alone.
    type: str
  engine:
    description: Without O(run), the template's language. V(go) has the Sprig functions that package-operator allows.
    type: str
    choices: [go, jinja2]
    default: go
  variables:
    description: Without O(run), what the template sees at its root.
    type: dict
    default: {}
requirements:
  - gotpl == 0.1.0
  - jinja2 >= 3.1.6
"""

EXAMPLES = r"""
- name: Render the settings
  watchbill.operator.template_render:
    variables:
      config:
        level: debug
    template: !unsafe |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: settings
      data:
        level: {{ .config.level | upper | quote }}
  register: rendered
"""

RETURN = r"""
manifests:
  description: One for each YAML document that is not empty.
  returned: without O(run)
  type: list
  elements: dict
  sample: [{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {level: DEBUG}}]
"""

from ..module_utils.kube.errors import Terminal
from ..module_utils.kube.objects import Obj, dig
from ..module_utils.kube.plan import Group, OnRefusal
from ..module_utils.kube.stage import Module, Stage
from ..module_utils.template import inheritance, outputs, renderer
from ..module_utils.template.errors import TEMPLATE_ERROR
from ..module_utils.template.fleet import rendering
from ..module_utils.template.state import TemplateState


def execute(stage: Stage) -> Obj:
    run, params = stage.run, stage.params
    if not stage.in_pipeline:
        return {"manifests": renderer.render(params["template"], params["engine"], params["variables"])}
    if "template" not in run.spec:
        raise Terminal(TEMPLATE_ERROR, "spec is missing: give it a template and sources")
    state = run.state(TemplateState)
    text, engine, variables = run.spec["template"], run.spec.get("engine", "go"), state.variables()
    if not dig(run.spec, "forEach", "statusTemplate"):
        state.forget_variables()
    if "forEach" in run.spec:
        state.fleet = rendering.render_members(stage, variables)
    else:
        documents = renderer.render(text, engine, variables)
        carries_on = run.spec.get("failurePolicy") == "Continue"
        run.plan.add(Group(on_refusal=OnRefusal.WRITE_AND_PRUNE if carries_on else OnRefusal.STOP))
        # The renderer refuses a template that yields no document, so only an empty List leaves no outputs.
        run.plan.may_be_empty = True
        run.start_batch(outputs.outputs_of(documents, run))
    inheritance.search_like(run.outputs, run, stage.reader)
    run.stays_in_memory = True
    return {}


MODULE = Module(execute, documentation=DOCUMENTATION, alone_needs=["template"], shares_run=True)

if __name__ == "__main__":
    MODULE.main()
