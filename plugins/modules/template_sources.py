from __future__ import annotations

DOCUMENTATION = r"""
module: template_sources
short_description: Copy values out of Kubernetes objects, for a template to use
version_added: 0.1.0
description:
  - Reads each source and copies its items, by kubectl's JSONPath, into one map. It changes nothing.
  - With O(run), the sources are those of the ObjectTemplate, and the values stay in the run for
    M(watchbill.operator.template_render).
extends_documentation_fragment:
  - watchbill.operator.stage
  - watchbill.operator.stage.connection
  - watchbill.operator.stage.run
options:
  sources:
    description: The objects to read, in order, as in an ObjectTemplate's C(spec.sources). Required without O(run).
    type: list
    elements: dict
    suboptions:
      apiVersion:
        description: The object's API version.
        type: str
        required: true
      kind:
        description: The object's kind.
        type: str
        required: true
      name:
        description: The object's name. Give this or O(sources[].selector).
        type: str
      selector:
        description: A label selector. Each item's destination then gets a map from object name to value.
        type: dict
      namespace:
        description: The object's namespace.
        type: str
      namespaceSelector:
        description:
          - A label selector for namespaces, in place of O(sources[].namespace). It cannot be used with O(namespace).
          - Each item's destination then gets a map from C(namespace/name) to value.
        type: dict
      optional:
        description: Whether the object may be absent, or the selector match nothing.
        type: bool
        default: false
      items:
        description: The values to copy.
        type: list
        elements: dict
        required: true
        suboptions:
          key:
            description: Where to read, as a JSONPath.
            type: str
            required: true
          destination:
            description: Where to put the value, as keys that each follow a dot.
            type: str
            required: true
          default:
            description: The value to use when the field, or an optional object, is absent.
            type: raw
  namespace:
    description: Without O(run), confines the sources to this namespace, which is also their default.
    type: str
  probe_environment:
    description: Without O(run), whether to return facts about the cluster too.
    type: bool
    default: false
notes:
  - A Secret's values are returned as stored, in base64. Set C(no_log) on a task that reads one.
"""

EXAMPLES = r"""
- name: Read the database's address
  watchbill.operator.template_sources:
    namespace: shop
    sources:
      - apiVersion: v1
        kind: Service
        name: db
        items:
          - key: .spec.ports[?(@.name=="sql")].port
            destination: .db.port
  register: inputs
"""

RETURN = r"""
variables:
  description: C(config) and C(environment), as M(watchbill.operator.template_render) takes them.
  returned: without O(run)
  type: dict
  sample: {config: {db: {port: 5432}}, environment: {}}
"""

from ..module_utils.kube.objects import Obj, compact, dig
from ..module_utils.kube.run import Mode
from ..module_utils.kube.stage import Module, Stage
from ..module_utils.template import environment, inheritance, pruning, sources
from ..module_utils.template.state import TemplateState


def execute(stage: Stage) -> Obj:
    run, params = stage.run, stage.params
    prober = stage.reader.acting_as(None)
    if stage.in_pipeline:
        inheritance.search_last_output(run, stage.reader)
        pruning.set_rules(run)
        if run.mode == Mode.FINALIZE:
            return {}
        state = run.state(TemplateState)
        texts = [run.spec.get("template", ""), dig(run.spec, "forEach", "statusTemplate", default="")]
        state.config = sources.gather(run.spec.get("sources", []), run, stage.reader)
        state.environment = environment.for_template("\n".join(texts), run.namespace, prober)
        return {}
    run.resource = {"kind": "task", "metadata": {"namespace": params["namespace"]}}
    given = [compact(source) | {"items": list(map(compact, source["items"]))} for source in params["sources"]]
    config = sources.gather(given, run, stage.reader)
    facts = environment.probe(run.namespace, prober) if params["probe_environment"] else {}
    return {"variables": {"config": config, "environment": facts}}


MODULE = Module(execute, documentation=DOCUMENTATION, modes=(Mode.RECONCILE, Mode.FINALIZE), alone_needs=["sources"])
# Ansible's documentation has no way to say these.
_SOURCES = MODULE.argument_spec["sources"]
_SOURCES["required_one_of"] = _SOURCES["mutually_exclusive"] = [["name", "selector"]]
_SOURCES["options"]["items"]["options"]["key"]["no_log"] = False

if __name__ == "__main__":
    MODULE.main()
