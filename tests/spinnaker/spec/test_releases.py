"""What differs by release, and what an install keeps when Watchbill or Spinnaker is upgraded."""

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.spec import releases
from tests.spinnaker.support import BASIC, install, render, render_resource

# As Watchbill left it before status had defaultsRevision.
DEPLOYED = {"version": "2026.2.3", "lastDeployed": {"config": {"hash": "a"}}}
OWN_S3 = {"persistentStorage.s3": {"region": None, "endpoint": "http://minio:9000"}}
LDAP = {"gate.ldap": {"enabled": True, "url": "ldap://a", "userDnPattern": "uid={0}"}}


def test_the_table_is_in_order():
    numbers = [row.since for row in releases.RELEASES]
    assert numbers == sorted(set(numbers))


@pytest.mark.parametrize(
    ("config", "complaints"),
    [
        ({"version": "2026.2.9"}, []),
        ({"version": "2026.3.0"}, ["is newer than 2026.2.3"]),
        ({"version": "2027.0.0"}, ["is newer than", "announced to have only SQL", "Orca 2027.0.0 may need SQL"]),
        ({"providers.dcos.enabled": True}, ["providers.dcos has no effect"]),
        ({"version": "2026.0.4", "ci.wercker.enabled": True}, []),
        ({"version": "2026.1.0", "ci.wercker.enabled": True}, ["ci.wercker has no effect"]),
        ({"version": "2025.2.4", "persistentStorage.s3": {"region": None}}, []),
    ],
)
def test_warnings_depend_on_the_release(config, complaints):
    warnings = render(config).warnings
    assert len(warnings) == len(complaints)
    assert all(complaint in warning for complaint, warning in zip(complaints, warnings, strict=True))


def test_an_upgrade_names_its_steps_until_the_spec_is_edited_again():
    def steps(generation, status):
        made = render_resource(install() | {"metadata": {"name": "main", "generation": generation}}, status=status)
        return made.facts, [warning.partition("from you: ")[2] for warning in made.warnings]

    status, first = steps(2, {"version": "2025.1.6", "observedGeneration": 1})
    assert ["spring:session*" in first[0], "MySQL" in first[1], len(first)] == [True, True, 2]
    assert steps(2, status | {"observedGeneration": 2})[1] == first
    assert steps(3, status | {"observedGeneration": 2})[1] == []
    assert steps(2, {"version": "2026.2.0", "observedGeneration": 1})[1] == []


def test_a_running_install_keeps_its_registry_until_its_version_changes():
    images = {name: f"{releases.GOOGLE_REGISTRY}/{name}:2025.4.4" for name in BASIC if name != "redis"}
    status = {"version": "2025.4.4", "images": images}
    assert render({"version": "2025.4.4"}, status=status).container("gate")["image"] == images["gate"]
    assert render({"version": "2026.0.4"}, status=status).container("gate")["image"].startswith("ghcr.io/")


def test_a_new_install_gets_a_region_for_its_s3_endpoint_and_a_running_one_a_warning():
    new, running = render(OWN_S3), render(OWN_S3, status=DEPLOYED)
    assert (new.config("front50")["spinnaker"]["s3"]["region"], new.warnings) == ("us-east-1", [])
    assert "region" not in running.config("front50")["spinnaker"]["s3"]
    assert "s3.region is missing" in running.warnings[0]
    assert render(OWN_S3, status=DEPLOYED | {"defaultsRevision": 2}).changed_since(new) == {"redis"}
    assert (
        "region" not in render(OWN_S3, settings={"front50.env.AWS_REGION": "eu"}).config("front50")["spinnaker"]["s3"]
    )


def test_a_running_deck_is_not_restarted_to_learn_of_a_profiles_login():
    running = render(profiles=LDAP, status=DEPLOYED)
    assert "authEnabled: false" in running.text("deck", "settings.js")
    assert "set window.spinnakerSettings.authEnabled = true" in running.warnings[0]
    script = {"deck": {"settings-local.js": "window.spinnakerSettings.authEnabled = true;"}}
    assert render(profiles=LDAP | script, status=DEPLOYED).warnings == []
