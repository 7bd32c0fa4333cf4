from __future__ import annotations

DOCUMENTATION = r"""
module: pingdom_check_info
short_description: Find Pingdom uptime checks or transaction checks
version_added: 0.1.0
description:
  - Lists the checks of an account through API 3.1, or reads one. A failed request is never taken for an empty list.
  - Credentials, header values and whatever else a probe sends are masked.
  - With O(run), it finds the check of the run's resource, by C(status.ID), by owner tag or by C(spec.adoptCheckID).
extends_documentation_fragment:
  - watchbill.operator.stage
  - watchbill.operator.stage.run
  - watchbill.operator.pingdom
  - watchbill.operator.pingdom.also_in_role
options:
  id:
    description: Only the check with this id, with all its settings.
    type: int
  name:
    description: Only checks with exactly this name.
    type: str
  tags:
    description: Only checks that have any of these tags.
    type: list
    elements: str
    default: []
  details:
    description: Whether to return all the settings of each check, which costs one request for each.
    type: bool
    default: false
  transactions:
    description: Whether to find transaction checks instead of uptime checks.
    type: bool
    default: false
    version_added: 0.2.0
"""

EXAMPLES = r"""
- name: Find the storefront's checks
  watchbill.operator.pingdom_check_info:
    tags: [storefront]
  register: found

- name: Stop the release if one is down
  ansible.builtin.assert:
    that: found.checks | selectattr('state', 'eq', 'down') | length == 0
"""

RETURN = r"""
checks:
  description:
    - The checks, oldest first. C(state) is V(up), V(down), V(unconfirmed_down), V(unknown) or V(paused).
    - With O(id) or O(details), each has the settings of M(watchbill.operator.pingdom_check) too.
  returned: without O(run)
  type: list
  elements: dict
  sample:
    - id: 7000001
      type: http
      state: up
      created: 1767225600
      name: Storefront
      hostname: shop.example.com
      resolution: 5
      paused: false
      tags: [storefront]
"""

from ..module_utils.kube.objects import Obj
from ..module_utils.kube.run import Mode
from ..module_utils.kube.stage import Stage
from ..module_utils.pingdom import fields
from ..module_utils.pingdom.controller import lookup
from ..module_utils.pingdom.controller.state import CheckState
from ..module_utils.pingdom.module_base import API_OPTIONS, PingdomModule, client_from_options


def execute(stage: Stage) -> Obj:
    if not stage.in_pipeline:
        return {"checks": _checks(stage)}
    state = stage.run.state(CheckState)
    if not (state.from_list or state.is_halted(stage.run)):
        lookup.find(stage, state)
    return {}


def _checks(stage: Stage) -> list[Obj]:
    params = stage.params
    client = client_from_options(stage).for_type(fields.TRANSACTION if params["transactions"] else "http")
    name, tags = params["name"], {tag.lower() for tag in params["tags"]}
    listed = client.search(params["tags"]) if params["id"] is None else filter(None, [client.get(params["id"])])
    found = [
        check
        for check in listed
        if name in (None, check.settings["name"]) and (not tags or tags & set(map(str.lower, check.tags)))
    ]
    if params["id"] is not None:
        return [check.shown() for check in found]
    if params["details"]:
        return [check.shown() for item in found if (check := client.get(item.id))]
    return [check.summary() for check in found]


MODULE = PingdomModule(
    execute,
    API_OPTIONS,
    documentation=DOCUMENTATION,
    modes=(Mode.RECONCILE, Mode.FINALIZE),
    after_problems=True,
    needs_network=True,
)

if __name__ == "__main__":
    MODULE.main()
