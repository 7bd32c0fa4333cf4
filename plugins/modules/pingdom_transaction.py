from __future__ import annotations

DOCUMENTATION = r"""
module: pingdom_transaction
short_description: Create, change or delete a Pingdom transaction check
version_added: 0.2.0
description:
  - Manages one scripted transaction check through API 3.1. It sends only what differs, reads the check back, and fails
    if Pingdom accepted a setting without applying it.
  - The check is found by O(id), else by O(identity_tag), else by O(name). If several match, nothing is changed.
    A check that belongs to a C(Checks) resource is changed only by O(id), and keeps its owner tag.
  - An option that is omitted is left as it is, or gets Pingdom's default in a new check. An empty value clears one.
extends_documentation_fragment:
  - watchbill.operator.stage
  - watchbill.operator.pingdom
options:
  state:
    description: Whether the check is to exist. Deleting a check destroys its history.
    type: str
    choices: [present, absent]
    default: present
  id:
    description: The id of an existing transaction check.
    type: int
  identity_tag:
    description: A tag that only this check has. It is added to O(tags), and lets O(name) change.
    type: str
  name:
    description: The check's name. Required for a new check.
    type: str
  steps:
    description:
      - What the browser does, in order, with exactly one V(go_to). Required for a new check.
      - Passwords and the values of form fields are masked in the result and the diff. Ansible shows a task's own
        arguments at high verbosity, so set C(no_log) on the task if one is a credential.
    type: list
    elements: dict
    suboptions:
      fn:
        description: The step's function, such as V(go_to), V(fill), V(click) or V(exists).
        type: str
        required: true
      args:
        description: The function's arguments, such as C(url), or C(input) and C(value).
        type: dict
        required: true
  interval:
    description: Minutes between runs.
    type: int
    choices: [5, 10, 20, 60, 720, 1440]
  region:
    description: Where the browser runs.
    type: str
    choices: [us-east, us-west, eu, au]
  severity_level:
    description: How important the alerts are.
    type: str
    choices: [low, high]
  paused:
    description: Whether the check is stopped.
    type: bool
  sendnotificationwhendown:
    description: Failed runs before an alert.
    type: int
  custom_message:
    description: Text to add to alerts.
    type: str
  userids:
    description: Contacts to alert, by id.
    type: list
    elements: int
  contacts:
    description: Contacts to alert, by name. They add to O(userids).
    type: list
    elements: str
  teamids:
    description: Teams to alert, by id.
    type: list
    elements: int
  teams:
    description: Teams to alert, by name. They add to O(teamids).
    type: list
    elements: str
  integrationids:
    description: Integrations to alert, by id.
    type: list
    elements: int
  tags:
    description: All the check's tags, of letters, digits, C(_) and C(-). None may start with C(watchbill-).
    type: list
    elements: str
"""

EXAMPLES = r"""
- name: See every ten minutes that the catalogue can be searched
  watchbill.operator.pingdom_transaction:
    identity_tag: search
    name: Catalogue search
    region: eu
    teams: [On-call]
    steps:
      - {fn: go_to, args: {url: "https://shop.example.com/"}}
      - {fn: fill, args: {input: "#search", value: teapot}}
      - {fn: submit, args: {form: "#search-form"}}
      - {fn: exists, args: {element: .result}}
"""

RETURN = r"""
id:
  description: The check's id.
  returned: when the check exists or has just been deleted
  type: int
  sample: 8000001
check:
  description: The check's C(state) and settings, with passwords and the values of form fields masked.
  returned: when O(state=present)
  type: dict
  sample: {id: 8000001, type: transaction, state: up, name: Catalogue search, interval: 10, region: eu}
"""

from ..module_utils.kube.objects import Obj
from ..module_utils.kube.stage import Stage
from ..module_utils.pingdom import fields, standalone
from ..module_utils.pingdom.module_base import API_OPTIONS, PingdomModule, client_from_options


def execute(stage: Stage) -> Obj:
    return standalone.ensure(stage, client_from_options(stage), fields.TRANSACTION)


MODULE = PingdomModule(execute, API_OPTIONS, documentation=DOCUMENTATION, takes_run=False)

if __name__ == "__main__":
    MODULE.main()
