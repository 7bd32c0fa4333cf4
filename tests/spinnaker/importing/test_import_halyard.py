"""`watchbill import halyard`."""

import json
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner

from ansible_collections.watchbill.operator.plugins.module_utils.kube.formats import yaml_dialect
from ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.spec.documents import decoded
from tests.spinnaker.support import render_resource
from watchbill.cli import watchbill

CONFIG = Path(__file__).with_name("halconfig.yaml").read_text()
BOM = "version: 1.33.3\nartifactSources: {dockerRegistry: bom.example}\nservices: {defaultArtifact: {version: 1.2.3}}\n"
BINARY = bytes(range(256))
FILES = {
    "config": CONFIG,
    ".boms/bom/1.33.3.yml": BOM,
    "default/credentials/kubeconfig": "token: hidden-kubeconfig\n",
    "default/credentials/gcs.json": '{"private_key": "hidden-gcs"}',
    "default/profiles/orca-local.yml": "# password: hidden-comment\nmail: {password: hidden-mail, host: smtp}\n",
    "default/profiles/gate-local.yml": "a: 1\n---\nredis.connection: 'redis://:hidden-redis@cache'\n",
    "default/profiles/gate-local.yml.bak": "password: hidden-backup\n",
    "default/profiles/clouddriver-bootstrap-local.yml": "a: 1\n",
    "default/profiles/settings-local.js": "window.a = 1;\n",
    "default/profiles/rosco/packer/word.txt": "dGhpcyBsb29rcyBsaWtlIGJhc2U2NA==",
    "default/profiles/rosco/packer/tool.bin": BINARY,
    "default/service-settings/echo.yml": "env: {SMTP_PASSWORD: hidden-env, MODE: quiet}\n"
    "kubernetes: {podAnnotations: {agent-inject-token: 'true'}}\n",
}


def run(tmp_path, *options, changes=None, status=0):
    for name, content in (FILES | (changes or {})).items():
        if content is not None:
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    result = CliRunner().invoke(watchbill, ["import", "halyard", str(tmp_path), *map(str, options)])
    assert result.exit_code == status, result.output
    return result


def rendered(result):
    *objects, resource = yaml.safe_load_all(result.stdout)
    for obj in objects:
        del obj["metadata"]["namespace"]
    return render_resource(resource, objects)


def resource_of(result):
    return list(yaml.safe_load_all(result.stdout))[-1]


@pytest.mark.slow
def test_the_output_passes_validate(tmp_path):
    printed = run(tmp_path).stdout
    assert "1 resource, 0 errors" in CliRunner().invoke(watchbill, ["validate", "-"], input=printed).output


def test_files_are_read_as_snakeyaml_reads_them(tmp_path):
    text = {"account": "012345678901", "letter": "y", "octal": "0o17", "date": "2024-01-02", "infinite": ".inf"}
    typed = {"0644": 420, "1:30": 90, "1e3": 1000, "-.5": -0.5, "0x1F": 31, "off": False, "~": None}
    lines = [*(f"{key}: {value}" for key, value in text.items()), f"typed: [{', '.join(f'{each} ' for each in typed)}]"]
    result = run(tmp_path, changes={"default/profiles/orca-local.yml": "\n".join([*lines, "password: 0891234"])})
    *secrets, resource = yaml_dialect.load_all(result.stdout)
    profile = resource["spec"]["spinnakerConfig"]["profiles"]["orca"]
    assert {key: profile[key] for key in [*text, "typed"]} == text | {"typed": list(typed.values())}
    (password,) = (each["data"]["orca.password"] for each in secrets if "orca.password" in each["data"])
    assert decoded(password) == "0891234"


def test_a_maps_own_key_wins_over_a_later_merge_as_in_snakeyaml(tmp_path):
    text = "shared: &shared {size: 1, zone: a}\npool: {size: 2, <<: *shared}"
    *_, resource = yaml_dialect.load_all(run(tmp_path, changes={"default/profiles/orca-local.yml": text}).stdout)
    assert resource["spec"]["spinnakerConfig"]["profiles"]["orca"]["pool"] == {"size": 2, "zone": "a"}


def test_every_credential_moves_to_a_secret_and_still_reaches_its_service(tmp_path):
    result = run(tmp_path)
    credentials, files = (
        {key: decoded(value) for key, value in obj["data"].items()}
        for name in ("spinnaker-credentials", "spinnaker-files")
        for obj in yaml.safe_load_all(result.stdout)
        if obj["metadata"]["name"] == name
    )
    assert ("hidden-" in result.output, "4455667788" in result.output) == (False, False)
    made = rendered(result)

    def behind(service, placeholder):
        return credentials[made.env(service)[placeholder.strip("${}")]["secretKeyRef"]["key"]]

    assert (
        behind("clouddriver", made.config("clouddriver")["dockerRegistry"]["accounts"][0]["password"]) == "4455667788"
    )
    assert behind("clouddriver", "AWS_SECRET_ACCESS_KEY") == "hidden-aws"
    assert behind("gate", made.config("gate")["security"]["oauth2"]["client"]["clientSecret"]) == "hidden-oauth2"
    assert behind("orca", made.config("orca", "orca-local.yml")["mail"]["password"]) == "hidden-mail"
    assert behind("echo", "SMTP_PASSWORD") == "hidden-env"
    last = list(yaml.safe_load_all(made.text("gate", "gate-local.yml")))[-1]
    assert behind("gate", last["redis.connection"]) == "redis://:hidden-redis@cache"
    kubeconfig = made.config("clouddriver")["kubernetes"]["accounts"][0]["kubeconfigFile"]
    assert files[kubeconfig.removeprefix("/opt/clouddriver/secrets/spinnaker-files/")] == "token: hidden-kubeconfig\n"


def test_a_credential_under_an_unusual_name_or_in_a_jvms_options_moves_too(tmp_path):
    token = "hidden0123456789abcdefghij"
    profile = {"dbPass": "hidden-a", "routingKey": "hidden-b", "tokens": ["hidden-c"], "x": token}
    profile |= {"y": f"https://chat/hook/{token}", "z": "Bearer hidden-d", "url": "redis://:hidden-e@${host}"}
    plain = {"baseUrl": f"https://{'a1' * 16}.elb.example", "version": "a1" * 20, "db": "redis://:${PASS}@a"}
    changes = {"default/profiles/orca-local.yml": json.dumps({"own": profile, "plain": plain})}
    changes["default/service-settings/orca.yml"] = "env: {JAVA_OPTS: -Xmx1g -Dtrust.storePassword=hidden-f}"
    result = run(tmp_path, changes=changes)
    assert "hidden" not in yaml.safe_dump(resource_of(result))
    made = rendered(result)
    assert made.env("orca")["JAVA_OPTS"]["secretKeyRef"]["key"] == "orca.env.JAVA_OPTS"
    assert made.config("orca", "orca-local.yml")["plain"] == plain


def test_the_rest_is_carried_over_unchanged(tmp_path):
    result = run(tmp_path)
    resource, made = resource_of(result), rendered(result)
    assert (resource["metadata"], resource["spec"]["adopt"]) == ({"name": "spinnaker", "namespace": "delivery"}, True)
    assert made.container("gate")["image"] == "bom.example/gate:1.2.3"
    assert made.config("clouddriver")["aws"]["accounts"][0]["accountId"] == "012345678901"
    assert made.config("echo")["stats"]["enabled"] is False
    assert made.config("echo")["slack"]["token"].startswith("encrypted:s3!")
    assert made.deployment("echo")["spec"]["template"]["metadata"]["annotations"]["agent-inject-token"] == "true"
    assert made.text("deck", "settings-local.js") == "window.a = 1;\n"
    assert made.files("rosco")["/opt/rosco/config/packer/tool.bin"] == BINARY
    assert (
        made.files("rosco")["/opt/rosco/config/packer/word.txt"].decode()
        == FILES["default/profiles/rosco/packer/word.txt"]
    )


def test_what_is_left_out_is_listed(tmp_path):
    notes = run(tmp_path, changes={"default/credentials/gcs.json": None}).stderr.splitlines()
    expected = ("nodeSelectors is left out", "gcs.jsonPath is left out", "bootstrap services", "backup", "with 4 notes")
    assert [text in note for text, note in zip(expected, notes, strict=True)] == [True] * 5


def test_options_choose_the_deployment_the_names_and_adoption(tmp_path):
    [resource] = yaml.safe_load_all(
        run(tmp_path, "--deployment=staging", "--name=cd", "-n", "new", "--no-adopt").stdout
    )
    assert resource["metadata"] == {"name": "cd", "namespace": "new"}
    assert (list(resource["spec"]), resource["spec"]["spinnakerConfig"]["config"]["version"]) == (
        ["spinnakerConfig"],
        "2026.2.3",
    )


def test_without_a_local_bom_the_images_come_from_an_option_or_from_the_last_deploy(tmp_path):
    gone = {".boms/bom/1.33.3.yml": None}
    assert "hal version bom 1.33.3" in run(tmp_path, changes=gone).stderr
    names = ("clouddriver", "deck", "echo", "front50", "gate", "igor", "orca", "rosco")
    history = {"services": {name: {"artifactId": f"old.example/{name}:9.1"} for name in names}}
    gone |= {"default/history/service-settings.yml": json.dumps(history), "named.yml": BOM}
    assert rendered(run(tmp_path, changes=gone)).container("igor")["image"] == "old.example/igor:9.1"
    assert (
        rendered(run(tmp_path, "--bom", tmp_path / "named.yml", changes=gone))
        .container("igor")["image"]
        .startswith("bom.")
    )


def test_a_config_saved_on_windows_gives_the_same(tmp_path):
    assert run(tmp_path, changes={"config": "\ufeff" + CONFIG.replace("\n", "\r\n")}).stdout == run(tmp_path).stdout


def test_files_that_do_not_fit_in_one_secret_continue_in_a_second(tmp_path):
    large = {"default/credentials/kubeconfig": "a" * 600_000, "default/credentials/gcs.json": "b" * 600_000}
    assert "n:spinnaker-files-2!k:gcs.json" in run(tmp_path, changes=large).stdout


@pytest.mark.parametrize(
    ("options", "changes", "complaint"),
    [
        ([], {"config": None}, "config does not exist"),
        ([], {"config": "a: ["}, "config is not YAML"),
        ([], {"config": "a: 1"}, "is not Halyard's configuration"),
        (["--deployment=prod"], {}, "has no deployment prod: choose one of default, staging"),
        ([], {"default/profiles/gate-local.yml": "ldap: {enabled: true"}, "gate-local.yml is not YAML"),
        ([], {".boms/bom/1.33.3.yml": "a: 1"}, "is not a BOM"),
    ],
)
def test_input_that_cannot_be_read_is_named_and_nothing_is_printed(tmp_path, options, changes, complaint):
    result = run(tmp_path, *options, changes=changes, status=2)
    assert (complaint in result.stderr, result.stdout) == (True, "")
