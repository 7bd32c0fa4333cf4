from __future__ import annotations

DOCUMENTATION = r"""
module: pingdom_check
short_description: Create, change or delete a Pingdom uptime check
version_added: 0.1.0
description:
  - Manages one check through API 3.1. It sends only what differs, reads the check back, and fails if Pingdom
    accepted a setting without applying it.
  - The check is found by O(id), else by O(identity_tag), else by O(name). If several match, nothing is changed.
    A check that belongs to a C(Checks) resource is changed only by O(id), and keeps its owner tag.
  - An option that is omitted is left as it is, or gets Pingdom's default in a new check. An empty value clears one.
extends_documentation_fragment:
  - watchbill.operator.stage
  - watchbill.operator.stage.run
  - watchbill.operator.pingdom
  - watchbill.operator.pingdom.also_in_role
options:
  state:
    description: Whether the check is to exist. Deleting a check destroys its history.
    type: str
    choices: [present, absent]
    default: present
  id:
    description: The id of an existing check.
    type: int
  identity_tag:
    description: A tag that only this check has. It is added to O(tags), and lets O(name) change.
    type: str
  type:
    description: What is probed. It cannot change, and is V(http) for a new check if omitted.
    type: str
    choices: [http, httpcustom, tcp, udp, ping, dns, smtp, pop3, imap]
  name:
    description: The check's name. Required for a new check.
    type: str
  hostname:
    description: The name or address to probe, without a scheme. Required for a new check.
    type: str
  resolution:
    description: Minutes between probes.
    type: int
    choices: [1, 5, 15, 30, 60]
  paused:
    description: Whether probing is stopped.
    type: bool
  ipv6:
    description: Whether to probe over IPv6. An address in O(hostname) decides this itself.
    type: bool
  sendnotificationwhendown:
    description: Failed probes before an alert.
    type: int
  notifyagainevery:
    description: Failed probes between reminders. V(0) is none.
    type: int
  notifywhenbackup:
    description: Whether recovery is announced.
    type: bool
  responsetime_threshold:
    description: Milliseconds after which a probe has failed. Not in every plan.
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
    description: All the check's tags. None may start with C(watchbill-).
    type: list
    elements: str
  probe_filters:
    description: Where to probe from, such as V(region:EU). The regions are EU, NA, APAC and LATAM.
    type: list
    elements: str
  url:
    description: The path to request. For V(http), and required for V(httpcustom).
    type: str
  encryption:
    description: Whether to use TLS. For V(http), V(httpcustom) and V(smtp).
    type: bool
  port:
    description: The port. Required for V(tcp) and V(udp). Not for V(ping) or V(dns).
    type: int
  username:
    description: The probe's login, with O(password). For V(http) and V(smtp).
    type: str
  password:
    description: The probe's password.
    type: str
  shouldcontain:
    description: Text that the reply must hold. For V(http). It excludes O(shouldnotcontain).
    type: str
  shouldnotcontain:
    description: Text that the reply must not hold. For V(http).
    type: str
  postdata:
    description: A body to post. For V(http).
    type: str
  requestheaders:
    description: All the headers to send, by name. For V(http). Set C(no_log) on the task if one is a credential.
    type: dict
  verify_certificate:
    description: Whether a bad certificate counts as down. For V(http) and V(httpcustom).
    type: bool
  ssl_down_days_before:
    description: Days before its expiry from which a certificate counts as bad. It turns O(verify_certificate) on.
    type: int
  additionalurls:
    description: More URLs to request. For V(httpcustom).
    type: str
  stringtosend:
    description: Text to send. For V(tcp), and required for V(udp).
    type: str
  stringtoexpect:
    description: Text that the reply must hold. For V(tcp), V(smtp), V(pop3) and V(imap), and required for V(udp).
    type: str
  nameserver:
    description: The server to ask. Required for V(dns).
    type: str
  expectedip:
    description: The address that O(hostname) must resolve to. Required for V(dns).
    type: str
"""

EXAMPLES = r"""
- name: Probe the storefront, and alert two weeks before its certificate expires
  watchbill.operator.pingdom_check:
    identity_tag: storefront
    name: Storefront
    hostname: shop.example.com
    encryption: true
    ssl_down_days_before: 14
    teams: [On-call]

- name: Pause it for a migration
  watchbill.operator.pingdom_check:
    identity_tag: storefront
    paused: true

- name: Delete a check
  watchbill.operator.pingdom_check:
    id: 7000001
    state: absent
"""

RETURN = r"""
id:
  description: The check's id.
  returned: without O(run), when the check exists or has just been deleted
  type: int
  sample: 7000001
check:
  description: The check's C(type), C(state) and settings, with credentials and header values masked.
  returned: without O(run), when O(state=present)
  type: dict
  sample: {id: 7000001, type: http, state: up, name: Storefront, hostname: shop.example.com, port: 443}
"""

from ..module_utils.kube.objects import Obj
from ..module_utils.kube.run import Mode
from ..module_utils.kube.stage import Stage
from ..module_utils.pingdom import standalone
from ..module_utils.pingdom.controller import reconcile
from ..module_utils.pingdom.controller.state import CheckState
from ..module_utils.pingdom.module_base import API_OPTIONS, PingdomModule, client_from_options


def execute(stage: Stage) -> Obj:
    if not stage.in_pipeline:
        return standalone.ensure(stage, client_from_options(stage), stage.params["type"])
    state = stage.run.state(CheckState)
    if not state.searched:
        raise ValueError("pingdom_check_info has to run first")
    if stage.run.mode == Mode.FINALIZE:
        reconcile.finalize(stage, state)
    elif state.wanted and not state.from_list:
        reconcile.converge(stage, state.wanted, state)
    return {}


MODULE = PingdomModule(
    execute,
    API_OPTIONS | {"password": {"type": "str", "no_log": True}},
    documentation=DOCUMENTATION,
    modes=(Mode.RECONCILE, Mode.FINALIZE),
    needs_network=True,
)

if __name__ == "__main__":
    MODULE.main()
