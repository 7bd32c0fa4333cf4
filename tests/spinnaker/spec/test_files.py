"""`files` and `profiles`: where they are mounted, and that their text arrives as typed."""

import base64

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.spinnaker.support import HA, only, refusal, render

BINARY = bytes(range(256))


def cluster(kubeconfig, enabled=True):
    return {"providers.kubernetes": {"enabled": enabled, "accounts": [{"name": "a", "kubeconfigFile": kubeconfig}]}}


def mounted_kubeconfig(made):
    return made.files("clouddriver")[made.config("clouddriver")["kubernetes"]["accounts"][0]["kubeconfigFile"]]


@pytest.mark.parametrize(
    ("key", "named"), [("kc", "kc"), ("a__kc", "a/kc"), ("a__kc", "a__kc"), ("my é", "./my é"), (".kc", ".kc")]
)
def test_a_field_that_names_a_file_gets_its_mounted_path(key, named):
    made = render(cluster(named), files={key: "kind: Config\n", "unused": "x"})
    assert mounted_kubeconfig(made) == b"kind: Config\n"
    holders = [name for name in made.deployed if any("dependencies" in path for path in made.files(name))]
    assert holders == ["clouddriver"]


@pytest.mark.parametrize(
    ("written", "content"),
    [
        *((text, text.encode()) for text in ("password", "test", "true", "abcd1234", "", "0123456789abcdef" * 16)),
        ("a2luZDogQ29uZmlnCg==", b"kind: Config\n"),
        ("YQ==\n", b"a"),
        (base64.encodebytes(BINARY).decode(), BINARY),
    ],
)
def test_base64_is_decoded_but_text_that_only_looks_like_it_is_not(written, content):
    assert mounted_kubeconfig(render(cluster("kc"), files={"kc": written})) == content


def test_a_field_that_names_no_file_is_refused_unless_its_section_is_off():
    message = refusal(cluster("kubeconfg"), files={"kubeconfig": "x"}).message
    assert (
        "accounts[0].kubeconfigFile names no entry of spec.spinnakerConfig.files: did you mean kubeconfig?" in message
    )
    assert render(cluster("gone", enabled=False)).warnings == []


@pytest.mark.parametrize("value", ["configserver:kube/a.yml", "encryptedFile:s3!r:a!b:b!f:c", "${KUBECONFIG}"])
def test_what_spinnaker_resolves_itself_is_left_alone(value):
    assert render(cluster(value)).config("clouddriver")["kubernetes"]["accounts"][0]["kubeconfigFile"] == value


def test_an_absolute_path_needs_a_volume_and_is_never_read_here(tmp_path):
    own = tmp_path / "kc"
    own.write_text("the operator's own")
    assert f"is {own}, which no volume of clouddriver provides" in refusal(cluster(str(own))).message
    volumes = [{"id": "kc", "mountPath": str(tmp_path)}]
    assert "no volume of clouddriver-caching, clouddriver-ro-deck, clouddriver-rw" in (
        refusal(cluster(str(own)) | HA, settings={"clouddriver-ro.kubernetes.volumes": volumes}).message
    )
    made = render(cluster(str(own)), settings={"clouddriver.kubernetes.volumes": volumes})
    assert made.config("clouddriver")["kubernetes"]["accounts"][0]["kubeconfigFile"] == str(own)
    assert not any(b"operator's own" in content for content in made.files("clouddriver").values())


def test_a_volume_from_a_patch_provides_a_path_too():
    patch = "[{op: add, path: /spec/template/spec/containers/0/volumeMounts/-, value: {name: kc, mountPath: /kube/}}]"
    kustomize = {"clouddriver": {"deployment": {"patchesJson6902": patch}}}
    assert "clouddriver" in render(cluster("/kube/a"), kustomize=kustomize).deployed
    assert "no volume" in refusal(cluster("/kubernetes/a"), kustomize=kustomize).message


@pytest.mark.parametrize("key", ["..__etc__passwd", "profiles__rosco__..__..__x", "../x", "__etc", "/etc/x", "."])
def test_a_key_may_not_leave_its_directory(key):
    assert f"files.{key} leaves its directory" in refusal(files={key: "x"}).message


def test_roscos_templates_are_mounted_one_by_one_so_the_stock_ones_stay_visible():
    made = render(files={"profiles__rosco__packer__x.json": "{}", "profiles__clouddriver__kinds__a.yml": "a: 1"})
    assert made.files("rosco")["/opt/rosco/config/packer/x.json"] == b"{}"
    assert made.files("clouddriver")["/opt/clouddriver/config/kinds/a.yml"] == b"a: 1"
    mounts = [mount["mountPath"] for mount in made.container("rosco")["volumeMounts"]]
    assert mounts == ["/opt/spinnaker/config", "/opt/rosco/config/packer/x.json"]


def test_profiles_reach_the_services_that_they_are_named_for():
    profiles = {"spinnaker.a": 1, "clouddriver.b": 2, "clouddriver-ro.c": 3}
    made = render(
        HA, profiles, files={"profiles__gate.yml": "own: 1", "profiles__gate-extra.yml": "d: 4", "profiles__x.yml": ""}
    )

    def names(service):
        return {path.rpartition("/")[2].removesuffix(".yml") for path in made.files(service)}

    shared = {"spinnaker", "spinnaker-local", "clouddriver", "clouddriver-local"}
    assert names("clouddriver-rw") == shared | {"clouddriver-rw"}
    assert names("clouddriver-ro") == shared | {"clouddriver-ro", "clouddriver-ro-local"}
    assert (made.config("gate"), made.config("gate", "gate-extra.yml")) == ({"own": 1}, {"d": 4})
    assert "files.profiles__x.yml matches no service" in made.warnings[0]


def test_a_profile_and_a_file_of_the_same_name_both_count():
    made = render(profiles={"gate.a": 1}, files={"profiles__gate-local.yml": "# mine\nb: 1.10\nserver.port: 9000\n"})
    text = made.text("gate", "gate-local.yml")
    assert text.endswith("---\n# mine\nb: 1.10\nserver.port: 9000\n")
    assert next(yaml.safe_load_all(text))["a"] == 1
    assert made.container("gate")["ports"] == [{"containerPort": 9000}]


def test_a_file_can_hold_a_services_settings():
    made = render(settings={"gate.env.B": "spec"}, files={"service-settings__gate.yml": "env: {A: file, B: file}"})
    assert made.env("gate").items() >= {"A": "file", "B": "spec"}.items()
    assert (
        "files.service-settings__gate.yml is not YAML" in refusal(files={"service-settings__gate.yml": "a: ["}).message
    )


@pytest.mark.parametrize(
    "text", ["1e3", "010", "0o17", "1_000", "yes", "y", "null", "~", "1:30", "2024-01-01", "<<", ".5"]
)
def test_text_that_a_yaml_reader_could_retype_is_quoted(text):
    written = render(profiles={"gate": {text: text}}).text("gate", "gate-local.yml")
    scalars = [token for token in yaml.scan(written) if getattr(token, "value", None) == text]
    assert [scalar.plain for scalar in scalars] == [False, False]


@settings(max_examples=40)
@given(
    st.lists(st.text() | st.sampled_from(["{{ 7*7 }}", "${A}", "'", '"', "\n", "\x85", ": ", " #", "🚀"])).map("".join)
)
def test_any_text_arrives_as_typed_in_config_files_and_manifests(text):
    own = {"echo.env.TEXT": text, "echo.kubernetes.podAnnotations.text": text}
    made = render({"notifications.slack.token": text}, {"echo.text": {text: text}}, only("echo") | own)
    assert made.config("echo")["slack"]["token"] == text
    assert made.config("echo", "echo-local.yml")["text"] == {text: text}
    assert made.env("echo")["TEXT"] == text
    assert made.deployment("echo")["spec"]["template"]["metadata"]["annotations"] == {"text": text}
