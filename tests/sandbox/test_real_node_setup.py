"""What can be checked of the real node without root. `make test-pod` starts one."""

import hashlib
import ipaddress
import json
import os
import socket
import subprocess
import sys
import tarfile
import tomllib
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from cryptography import x509

from watchbill.cli import watchbill
from watchbill.sandbox import commands, credentials
from watchbill.sandbox.real_node import cgroups, configuration, network, programs
from watchbill.sandbox.real_node.image_archive import Image, write_archive

PORTS = {"etcd": 1, "etcd-peer": 2, "api": 3}


def refusal(*arguments):
    result = CliRunner().invoke(watchbill, ["sandbox", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 2, result.output
    return result.stderr


def written(arguments):
    """The file that a program's first argument names."""
    return Path(arguments[0].partition("=")[2]).read_text()


@pytest.mark.parametrize(("platform", "user", "cause"), [("linux", 1000, "use sudo"), ("darwin", 0, "this is darwin")])
def test_a_real_node_is_refused_without_root_on_linux(monkeypatch, tmp_path, platform, user, cause):
    monkeypatch.setattr(programs, "sys", SimpleNamespace(platform=platform))
    monkeypatch.setattr(os, "geteuid", lambda: user)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    message = refusal("up", "--node=real", f"--dir={tmp_path / 'box'}")
    assert "needs root on Linux" in message and cause in message
    assert list(tmp_path.iterdir()) == []


@pytest.mark.skipif(sys.platform != "linux", reason="the platform is refused first")
def test_a_directory_that_the_node_could_not_see_is_refused(monkeypatch, tmp_path):
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    monkeypatch.setenv("XDG_CACHE_HOME", "/var/lib/builder/.cache")
    assert "has its own /var/lib" in refusal("up", "--node=real", f"--dir={tmp_path}")


def test_an_image_cannot_be_loaded_without_a_real_node(tmp_path):
    assert "sandbox up --node real" in refusal("load", f"--dir={tmp_path}", __file__)


def test_no_program_is_configured_to_change_a_setting_of_the_machine(tmp_path):
    kubeconfig = tmp_path / "kubeconfig"
    kubelet = json.loads(written(configuration.kubelet(tmp_path, kubeconfig)))
    assert (kubelet["protectKernelDefaults"], kubelet["address"]) == (True, "127.0.0.1")
    proxy = json.loads(written(configuration.kube_proxy(tmp_path, kubeconfig)))
    assert set(proxy["conntrack"].values()) == {0, "0s"}
    assert "forward" not in written(configuration.coredns(tmp_path, kubeconfig))


def test_containerds_configuration_holds_any_directory_name(tmp_path):
    state = tmp_path / 'the "Zoë" \\ sandbox'
    state.mkdir()
    cri = tomllib.loads(written(configuration.containerd(state, state / "plugins")))["plugins"][
        "io.containerd.grpc.v1.cri"
    ]
    assert cri["cni"]["bin_dir"] == str(state / "plugins")
    [pods] = Path(cri["cni"]["conf_dir"]).iterdir()
    [bridge] = json.loads(pods.read_text())["plugins"]
    assert "ipMasq" not in bridge
    # The plugin takes the range's first address for the bridge, where the API server and DNS listen.
    assert str(ipaddress.ip_network(bridge["ipam"]["ranges"][0][0]["subnet"])[1]) == network.NODE_ADDRESS


def test_the_api_servers_certificate_covers_the_addresses_that_pods_use(tmp_path):
    credentials.generate(tmp_path, "https://127.0.0.1:3")
    certificate = x509.load_pem_x509_certificate((tmp_path / "serving.crt").read_bytes())
    names = {
        str(name.value) for name in certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    }
    flags = dict(flag.split("=", 1) for flag in commands.api_server(tmp_path, PORTS, real_node=True))
    service = ipaddress.ip_network(flags["--service-cluster-ip-range"])[1]
    assert {flags["--advertise-address"], str(service), "kubernetes.default.svc"} <= names


def test_a_command_is_not_run_if_it_cannot_join_its_cgroups(tmp_path):
    def run(*directories):
        return subprocess.run(
            [*cgroups.join_command(directories), "echo", "a  b"], capture_output=True, text=True
        ).stdout

    assert run(tmp_path) == "a  b\n"
    assert (tmp_path / "cgroup.procs").read_text() == "0\n"
    assert run(tmp_path, tmp_path / "absent") == ""


def test_a_relay_carries_a_reply_after_the_client_has_finished_sending():
    with socket.create_server(("127.0.0.1", 0)) as server:
        relay = network.Relay(socket.create_server(("127.0.0.1", 0)), socket.socket, server.getsockname())
        with closing(relay), socket.create_connection(("127.0.0.1", relay.port), timeout=60) as client:
            client.sendall(b"question")
            client.shutdown(socket.SHUT_WR)
            with server.accept()[0] as accepted, accepted.makefile("rb") as request:
                accepted.sendall(request.read().upper())
            with client.makefile("rb") as reply:
                assert reply.read() == b"QUESTION"


def test_an_archive_names_each_layer_by_its_digest_and_stores_a_shared_one_once(tmp_path):
    base, own = tmp_path / "base", tmp_path / "own"
    for layer in (base, own):
        layer.write_text(layer.name)
    images = [Image("first:1", [base]), Image("second:1", [base, own], env={"A": "b"})]
    with tarfile.open(write_archive(tmp_path / "images.tar", images)) as archive:
        first, second = json.load(archive.extractfile("manifest.json"))
        config = json.load(archive.extractfile(second["Config"]))
        contents = [archive.extractfile(name).read() for name in second["Layers"]]
        assert len(archive.getnames()) == 5
    assert (first["Layers"], contents) == (second["Layers"][:1], [b"base", b"own"])
    assert config["rootfs"]["diff_ids"] == [f"sha256:{hashlib.sha256(each).hexdigest()}" for each in contents]
    assert len(config["history"]) == 2 and "A=b" in config["config"]["Env"]
