import base64
import json
import subprocess

import pytest

from tests.support.kube import config_map, deployment, eventually, secret
from tests.support.operator import BIN, sandbox_environment
from tests.support.templates import object_template, source


def parent(*made):
    return object_template("parent", object_template("child", list(made)))


def test_it_shows_a_resource_and_all_that_it_made_in_order_and_follows(kube, operator, watchbill, tmp_path):
    kube.wait_ready(kube.apply(object_template("bystander", config_map("other"))))
    kube.wait_ready(kube.apply(parent(config_map("leaf", {"value": "ours"}))))
    kube.apply(config_map("leaf", {"value": "theirs"}), "a-person")
    eventually(lambda: "DriftUndone" in watchbill("events", "ot/parent").stdout)

    items = json.loads(watchbill("events", "ot/parent", "-o", "json").stdout)["items"]
    told = [(each["involvedObject"]["name"], each["reason"]) for each in items]
    assert told[-1] == ("child", "DriftUndone")
    assert told.index(("child", "Reconciled")) < told.index(("child", "DriftUndone"))
    assert {name for name, _ in told} == {"parent", "child"}
    assert "ObjectTemplate/bystander" in watchbill("events").stdout
    assert "there is no ObjectTemplate" in watchbill("events", "ot/absent", status=2).stderr

    shown, command = tmp_path / "shown", [BIN / "watchbill", "events", "ot/parent", "--follow", "-n", kube.namespace]
    with (
        shown.open("w") as file,
        subprocess.Popen(command, env=sandbox_environment(kube.sandbox), stdout=file) as process,
    ):
        try:
            eventually(lambda: "a-person (data.value)" in shown.read_text())
            kube.apply(parent(deployment("later")))
            eventually(lambda: "Deployment/later" in shown.read_text())
        finally:
            process.terminate()
    assert shown.read_text().count("DriftUndone") == 1


@pytest.mark.parametrize("change", ["substr 5 99", "substr 5 99 | upper | printf `for-%s`"])
def test_a_key_that_came_from_a_secret_is_masked_also_once_the_secret_has_changed(kube, operator, watchbill, change):
    kube.apply(secret("login", {"value": "user:first-password"}))
    keyed = config_map("keyed", {"plain": "{{ .config.value }}", f"{{{{ .config.value | b64dec | {change} }}}}": "1"})
    kube.wait_ready(kube.apply(object_template("copy", keyed, [source("login", kind="Secret")])))
    kube.apply(secret("login", {"value": "user:second-password"}))
    shown = eventually(lambda: "Updated" in (text := watchbill("events", "ot/copy").stdout) and text)
    assert "keyed: data.***; data.plain" in shown
    assert "password" not in shown.lower()
    assert base64.b64encode(b"user:second-password").decode() not in shown
