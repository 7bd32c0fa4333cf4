"""A member's author gets no more through a privileged template than through a resource of their own."""

import json

from tests.object_template.fleets import fleet, namespaces, team, wait_members
from tests.support.kube import config_map, secret
from tests.support.templates import object_template

# It reads the member's text as manifests, so a member can make it render anything.
CARELESS = "{% for each in item.data.text | from_yaml_all %}\n---\n{{ each | to_json }}\n{% endfor %}"
RBAC = "rbac.authorization.k8s.io/v1"


def asking_for(name, *manifests):
    return team(name, text="\n---\n".join(map(json.dumps, manifests)))


def careless(kube, selector, **for_each):
    for_each["namespaceSelector"] = selector
    return fleet(CARELESS, for_each=for_each, name=kube.namespace, kind="ClusterObjectTemplate")


def test_a_member_reaches_only_its_own_namespace_and_the_allowed_kinds(kube, operator):
    selector, (home, neighbour) = namespaces(kube, "home", "neighbour")
    annex = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": f"{kube.namespace}-annex"}}
    forged = {"watchbill.dev/member": f"{neighbour.namespace}/honest"}
    refused = {
        "abroad": (config_map("shared", namespace=neighbour.namespace), f"may only use {home.namespace}"),
        "cluster": (annex | {"metadata": annex["metadata"] | {"namespace": home.namespace}}, "is cluster-scoped"),
        "rbac": ({"apiVersion": RBAC, "kind": "Role", "metadata": {"name": "wider"}}, "WATCHBILL_ALLOW_RBAC"),
        "listed": ({"kind": "List", "items": [secret("planted", {}, namespace=kube.namespace)]}, "may only use"),
        "unserved": ({"apiVersion": "no.such/v1", "kind": "Thing", "metadata": {"name": "a"}}, "does not serve"),
    }
    for name, (manifest, _) in refused.items():
        home.apply(asking_for(name, config_map(f"{name}-first"), manifest))
    home.apply(asking_for("forger", config_map("forged", annotations=forged)))
    neighbour.apply(asking_for("honest", config_map("shared", {"from": "honest"})))
    template = kube.apply(careless(kube, selector))

    unready = wait_members(kube, template, ready=2, failed=len(refused))
    assert {name: words in unready[name] for name, (_, words) in refused.items()} == dict.fromkeys(refused, True)
    assert home.names("ConfigMap") == {*refused, "forger", "forged"}
    assert home.get("ConfigMap/forged")["metadata"]["annotations"]["watchbill.dev/member"] == f"{home.namespace}/forger"
    assert neighbour.get("ConfigMap/shared")["data"] == {"from": "honest"}
    assert (kube.get(annex), kube.names("Secret"), home.names("Role")) == (None, set(), set())

    kube.apply(careless(kube, selector, outputKinds=[{"kind": "ConfigMap"}]))
    home.apply(asking_for("forger", secret("planted", {})))
    assert "outputKinds does not allow Secret" in wait_members(kube, template, ready=1)["forger"]
    assert home.names("Secret") == set()


def test_a_members_outputs_are_written_as_its_namespaces_default_account(kube, start_operator):
    selector, (home,) = namespaces(kube, "home")
    verbs = ["get", "list", "create", "patch", "delete"]
    rule = {"apiGroups": ["", "package-operator.run"], "resources": ["configmaps", "objecttemplates"], "verbs": verbs}
    home.service_account("tenant", [rule])
    child = object_template("child", config_map("grandchild"))
    home.apply(asking_for("allowed", config_map("made"), child))
    home.apply(asking_for("secret", secret("planted", {})))
    home.apply(
        asking_for(
            "account", child | {"metadata": {"name": "x"}, "spec": child["spec"] | {"serviceAccountName": "admin"}}
        )
    )
    template = kube.apply(careless(kube, selector))
    start_operator(env={"WATCH_NAMESPACE": "", "WATCHBILL_DEFAULT_SERVICE_ACCOUNT": "tenant"})

    unready = wait_members(kube, template, ready=1, failed=2)
    assert f'{home.namespace}:tenant" cannot' in unready["secret"]
    assert "remove its spec.serviceAccountName" in unready["account"]
    assert home.names("Secret") == set()
    assert home.get("ObjectTemplate/child")["spec"]["serviceAccountName"] == "tenant"
    writes = [each for each in home.requests() if each["verb"] == "patch" and each["objectRef"].get("name") == "made"]
    assert {each["impersonatedUser"]["username"] for each in writes} == {
        f"system:serviceaccount:{home.namespace}:tenant"
    }
    home.clean_up()


def test_a_member_in_the_operators_namespace_is_refused(kube, start_operator):
    selector, (home, operators) = namespaces(kube, "home", "operators")
    for each in (home, operators):
        each.apply(asking_for("asker", config_map("made")))
    template = kube.apply(careless(kube, selector))
    start_operator(env={"WATCH_NAMESPACE": "", "WATCHBILL_OPERATOR_NAMESPACE": operators.namespace})
    assert wait_members(kube, template, ready=1, failed=1)["asker"].startswith("AccountRequired: ")
    assert (home.names("ConfigMap"), operators.names("ConfigMap")) == ({"asker", "made"}, {"asker"})
