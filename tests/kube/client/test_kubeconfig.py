"""A kubeconfig means what it means to kubectl."""

import base64
import json
import os
import socketserver
import subprocess
import threading
from contextlib import nullcontext

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.client import (
    connection,
    kubeconfig,
    kubernetes_core,
)
from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.cluster import Cluster
from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.kubeconfig import Context, kubeconfig_for
from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import ReconcileError
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Ref
from tests.support.kube import config_map
from tests.support.playbooks import run_playbook
from tests.support.templates import making

DEFAULT_NAMESPACE = Ref("v1", "Namespace", "", "default")
PLUGIN = """#!/bin/sh
echo called >> "$(dirname "$0")/calls"
printf '{"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": '
printf '{"token": "%s", "expirationTimestamp": "%s"}}' "$(cat "$(dirname "$0")/token")" \\
    "$(date -u -d "$1 seconds" +%FT%TZ)"
"""


@pytest.fixture(autouse=True)
def no_proxy_settings(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.fixture
def edited(sandbox, tmp_path):
    """Writes the sandbox's kubeconfig with other fields, and returns its path."""

    def write(user=None, cluster=None):
        context = kubeconfig.load(str(sandbox.kubeconfig))
        path = tmp_path / "kubeconfig"
        path.write_text(json.dumps(kubeconfig_for("c", context.cluster | (cluster or {}), context.user | (user or {}))))
        return str(path)

    return write


@pytest.fixture
def plugin(sandbox, tmp_path):
    """The user's fields for a plugin beside the kubeconfig, whose tokens last for some seconds."""
    (tmp_path / "plugin").write_text(PLUGIN)
    (tmp_path / "plugin").chmod(0o700)
    (tmp_path / "token").write_text(kubeconfig.load(str(sandbox.kubeconfig)).user["token"])
    command = {"apiVersion": "client.authentication.k8s.io/v1", "command": "./plugin", "interactiveMode": "Never"}
    return lambda life: {"token": "", "exec": command | {"args": [str(life)]}}


def calls(tmp_path):
    return len((tmp_path / "calls").read_text().split())


@pytest.fixture
def proxy():
    """A proxy on loopback that refuses everything. `requests` holds what it was sent."""

    class Refusing(socketserver.StreamRequestHandler):
        def handle(self):
            server.requests.append(b"".join(iter(self.rfile.readline, b"\r\n")).decode())
            self.wfile.write(b"HTTP/1.1 403 Forbidden\r\n\r\n")

    with socketserver.TCPServer(("127.0.0.1", 0), Refusing) as server:
        server.requests, server.address = [], f"127.0.0.1:{server.server_address[1]}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def who(cluster):
    review = {"apiVersion": "authentication.k8s.io/v1", "kind": "SelfSubjectReview"}
    reply = cluster.transport.request("POST", "/apis/authentication.k8s.io/v1/selfsubjectreviews", "ask", body=review)
    return reply["status"]["userInfo"]


def test_as_and_its_sibling_fields_decide_the_identity(edited):
    fields = {"as": "jo", "as-uid": "7", "as-groups": ["a", "b"], "as-user-extra": {"example.com/why": ["x", "y"]}}
    cluster = Cluster({"kubeconfig": edited(fields)})
    assert who(cluster) == {
        "username": "jo",
        "uid": "7",
        "groups": ["a", "b", "system:authenticated"],
        "extra": {"example.com/why": ["x", "y"]},
    }
    assert kubernetes_core.task_options(cluster) is None


def test_groups_without_a_user_are_refused(edited):
    with pytest.raises(ReconcileError, match="need a user name in as"):
        who(Cluster({"kubeconfig": edited({"as-groups": ["a"]})}))


def test_a_resources_account_is_used_only_if_the_chosen_user_may_use_it(edited):
    account = "system:serviceaccount:default:deployer"
    with pytest.raises(ReconcileError, match='User "nobody" cannot impersonate resource "serviceaccounts"'):
        who(Cluster({"kubeconfig": edited({"as": "nobody"}), "context": "c"}, user=account))
    allowed = Cluster({"kubeconfig": edited({"as": "jo", "as-groups": ["system:masters"]})}, user=account)
    assert who(allowed)["username"] == account
    assert "system:masters" not in who(allowed)["groups"]
    assert kubernetes_core.task_options(allowed)["impersonate_groups"] == []


def test_a_plugin_runs_once_however_soon_its_token_expires(edited, plugin, tmp_path):
    cluster = Cluster({"kubeconfig": edited(plugin(299))})
    assert {who(cluster)["username"] for _ in range(5)} == {"sandbox-admin"}
    assert calls(tmp_path) == 1


def test_a_plugin_runs_again_when_its_token_has_expired(edited, plugin, tmp_path):
    who(Cluster({"kubeconfig": edited(plugin(-5))}))
    assert calls(tmp_path) > 1


def test_a_refused_token_is_renewed_once_and_not_for_each_request(edited, plugin, tmp_path):
    (tmp_path / "token").write_text("revoked")
    cluster = Cluster({"kubeconfig": edited(plugin(840))})
    for _ in range(3):
        with pytest.raises(ReconcileError, match="Unauthorized"):
            who(cluster)
    assert calls(tmp_path) == 2


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("echo 'SSO session expired' >&2; exit 1", "failed with status 1: SSO session expired"),
        ("echo tell-no-one", "did not print an ExecCredential$"),
        ("""echo '{"apiVersion": "client.authentication.k8s.io/v1", "status": {}}'""", "returned neither a token"),
        (None, "cannot be run: No such file or directory. Install it"),
    ],
)
def test_a_plugin_that_fails_is_an_error_and_never_anonymous(tmp_path, script, message):
    if script:
        (tmp_path / "plugin").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "plugin").chmod(0o700)
    command = {"apiVersion": "client.authentication.k8s.io/v1", "command": str(tmp_path / "plugin")}
    given = kubeconfig_for("c", {"server": "https://127.0.0.1:1"}, {"exec": command | {"installHint": "Install it"}})
    with pytest.raises(ReconcileError, match=message):
        connection.connect({"kubeconfig": given})


def recording_plugin(directory, cluster=None):
    """A kubeconfig whose plugin leaves what it was told in the file `told`."""
    reply = {"apiVersion": "client.authentication.k8s.io/v1", "status": {"token": "example"}}
    script = f"#!/bin/sh\nprintf %s \"$KUBERNETES_EXEC_INFO\" > {directory}/told\necho '{json.dumps(reply)}'\n"
    (directory / "login").write_text(script)
    (directory / "login").chmod(0o700)
    plugin = {"apiVersion": reply["apiVersion"], "command": str(directory / "login"), "provideClusterInfo": True}
    return kubeconfig_for("c", {"server": "https://127.0.0.1:1"} | (cluster or {}), {"exec": plugin})


def test_a_plugin_is_told_the_same_about_the_cluster_as_by_kubectl(sandbox, tmp_path):
    cluster = kubeconfig.load(str(sandbox.kubeconfig)).cluster
    (tmp_path / "config").write_text(json.dumps(given := recording_plugin(tmp_path, cluster)))
    connection.connect({"kubeconfig": given})
    ours = json.loads((tmp_path / "told").read_text())["spec"]["cluster"]
    (tmp_path / "told").unlink()
    given["users"][0]["user"]["exec"]["interactiveMode"] = "Never"
    (tmp_path / "config").write_text(json.dumps(given))
    subprocess.run([sandbox.kubectl, f"--kubeconfig={tmp_path / 'config'}", "version"], capture_output=True)
    theirs = json.loads((tmp_path / "told").read_text())["spec"]["cluster"]
    assert ours == {key: value for key, value in theirs.items() if value} and ours["certificate-authority-data"]


@pytest.mark.parametrize(
    ("kuberc", "is_run"),
    [
        ("aliases: []", True),
        ("credentialPluginPolicy: AllowAll", True),
        ("credentialPluginPolicy: DenyAll", False),
        ("{credentialPluginPolicy: Allowlist, credentialPluginAllowlist: [{command: login}]}", True),
        ("{credentialPluginPolicy: Allowlist, credentialPluginAllowlist: [{name: HERE/login}]}", True),
        ("{credentialPluginPolicy: Allowlist, credentialPluginAllowlist: [{command: /elsewhere/login}]}", False),
        ("credentialPluginPolicy: Allowlist", False),
        ("credentialPluginAllowlist: [{command: other}]", False),
        ("credentialPluginPolicy: denyall", False),
        ("credentialPluginPolicy: [", False),
    ],
)
def test_kuberc_decides_whether_a_plugin_is_run(tmp_path, monkeypatch, kuberc, is_run):
    (tmp_path / "kuberc").write_text(kuberc.replace("HERE", str(tmp_path)), "utf-8-sig")
    monkeypatch.setenv("KUBERC", str(tmp_path / "kuberc"))
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    with nullcontext() if is_run else pytest.raises(ReconcileError, match=str(tmp_path / "kuberc")):
        connection.connect({"kubeconfig": recording_plugin(tmp_path)})
    assert (tmp_path / "told").exists() == is_run


def test_the_kuberc_at_home_counts_unless_it_is_turned_off(tmp_path, monkeypatch):
    (tmp_path / ".kube").mkdir()
    (tmp_path / ".kube/kuberc").write_text("credentialPluginPolicy: DenyAll")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("KUBERC", raising=False)
    with pytest.raises(ReconcileError, match="is not allowed by"):
        connection.connect({"kubeconfig": recording_plugin(tmp_path)})
    monkeypatch.setenv("KUBERC", "off")
    assert connection.connect({"kubeconfig": recording_plugin(tmp_path)}).credential.token == "example"


def test_every_request_of_the_operator_has_our_user_agent(kube, operator):
    kube.wait_ready(kube.apply(making("t", config_map("made", {"a": "b"}))))
    assert "patch configmaps/made" in kube.writes()
    assert {entry["userAgent"].partition("/")[0] for entry in kube.requests()} == {"watchbill"}


def test_a_connection_outlasts_the_stock_runtimes_kubeconfigs_and_few_are_kept(monkeypatch):
    def connect(port):
        return connection.connect({"kubeconfig": kubeconfig_for("c", {"server": f"https://127.0.0.1:{port}"}, {})})

    first = connect(1)
    monkeypatch.setenv("KUBECONFIG", "of-the-next-run")
    assert connect(1) is first
    for port in range(2, 23):
        connect(port)
    assert connect(1) is not first


def test_files_are_merged_with_the_first_winning_and_empty_ones_skipped(tmp_path):
    for name in ("first", "second"):
        (tmp_path / name).mkdir()
        cluster = {"server": f"https://{name}.invalid", "certificate-authority": "ca.crt"}
        (tmp_path / name / "config").write_text(json.dumps(kubeconfig_for("same", cluster, {})))
    (tmp_path / "empty").touch()
    paths = os.pathsep.join(str(tmp_path / name) for name in ("empty", "absent", "first/config", "second/config"))
    assert kubeconfig.load(paths).cluster == {
        "server": "https://first.invalid",
        "certificate-authority": str(tmp_path / "first/ca.crt"),
    }


def test_a_token_file_may_end_in_a_newline(edited, plugin, tmp_path):
    (tmp_path / "token").write_text((tmp_path / "token").read_text() + "\n")
    assert who(Cluster({"kubeconfig": edited({"token": "", "tokenFile": "token"})}))["username"] == "sandbox-admin"


@pytest.mark.parametrize(
    ("server", "no_proxy", "is_proxied"),
    [
        ("https://api.example.com", "", True),
        ("https://127.0.0.1:6443", "", False),
        ("https://localhost:6443", "", False),
        ("https://[::1]:6443", "", False),
        ("https://api.example.com", "*", False),
        ("https://api.example.com", "other.org, Example.com", False),
        ("https://api.example.com", "ample.com", True),
        ("https://example.com", ".example.com", True),
        ("https://api.example.com", "*.example.com", False),
        ("https://api.example.com:6443", "api.example.com:6443", False),
        ("https://api.example.com:6443", "api.example.com:443", True),
        ("https://192.0.2.7", "192.0.2.0/24", False),
        ("https://192.0.2.7", "2.7", True),
    ],
)
def test_the_environments_proxy_follows_gos_rules(monkeypatch, server, no_proxy, is_proxied):
    monkeypatch.setenv("HTTPS_PROXY", "proxy.invalid:3128")
    monkeypatch.setenv("NO_PROXY", no_proxy)
    chosen = connection.proxy_for(Context("c", {"server": server}, {}), {})
    assert chosen == ("http://proxy.invalid:3128" if is_proxied else "")


def test_proxy_url_wins_over_no_proxy_and_its_login_is_sent(edited, proxy, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with pytest.raises(ReconcileError, match="403"):
        who(Cluster({"kubeconfig": edited(cluster={"proxy-url": f"http://jo:a%40b@{proxy.address}"})}))
    assert base64.b64encode(b"jo:a@b").decode() in proxy.requests[0]


def test_the_k8s_task_follows_the_same_rules(kube, no_operator, edited, plugin, proxy, tmp_path):
    user = plugin(299) | {"as": "jo", "as-groups": ["system:masters"]}
    # Only the operator's requests are in the audit log.
    (tmp_path / "token").write_text(kubeconfig.load(str(kube.sandbox.directory / "operator.kubeconfig")).user["token"])
    (tmp_path / "empty").touch()
    template = making("t", config_map("made", {"a": "b"}))
    template["metadata"]["namespace"] = kube.namespace
    (tmp_path / "template.json").write_text(json.dumps(template))
    variables = {"KUBECONFIG": f"{tmp_path / 'empty'}{os.pathsep}{edited(user)}", "NO_PROXY": "", "no_proxy": ""}
    variables |= dict.fromkeys(("HTTPS_PROXY", "https_proxy"), f"http://{proxy.address}")
    manifests = f"--extra-vars=manifests={tmp_path / 'template.json'}"
    done = run_playbook(kube.sandbox, "watchbill.operator.converge", manifests, env=variables)
    assert done.returncode == 0, done.stdout
    # The first task is forked before Ansible's main process has loaded the shared cache.
    assert calls(tmp_path) <= 2
    assert proxy.requests == []
    [write] = [
        entry
        for entry in kube.requests()
        if (entry["verb"], entry["objectRef"].get("name")) == ("patch", "made") and "dryRun" not in entry["requestURI"]
    ]
    assert write["userAgent"] == "watchbill/kubernetes.core"
    assert write["impersonatedUser"]["username"] == "jo"
