"""The first Spinnaker example on a real node, with conda-forge's Redis and Debian's MariaDB.

No Spinnaker service runs here: `make test-spinnaker` has those. MariaDB's own client logs in
with what each service is given, in place of the service's JDBC driver.
"""

import base64
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import yaml

from tests.pod.installation import Installation
from tests.pod.pods import TIMEOUT, UNTIL_STOPPED, name_of, pod, ready_pods, shell
from tests.support.kube import Kube, condition, eventually
from tools.images import servers
from watchbill.sandbox.real_node.image_archive import write_archive

EXAMPLE = Path(__file__).parents[2] / "examples/spinnaker-minimal.yaml"
SPINNAKER = "SpinnakerService/trial"
NO_REGISTRY = "registry.invalid/spinnaker"


@pytest.fixture(scope="module")
def images(real_node, tmp_path_factory):
    archive = tmp_path_factory.mktemp("images") / "servers.tar"
    real_node.load_image(write_archive(archive, [servers.image(servers.REDIS), servers.image(servers.MARIADB)]))
    return {"redis": servers.REDIS, "mariadb": servers.MARIADB}


@pytest.fixture(scope="module")
def kube(real_node, images_for, images):
    """The example's namespace, once the example has been applied with only its images changed."""
    documents = {each["kind"]: each for each in yaml.safe_load_all(EXAMPLE.read_text())}
    config = documents["SpinnakerService"]["spec"]["spinnakerConfig"]
    config["service-settings"] = {"redis": {"artifactId": images["redis"]}}
    installation = Installation(real_node, "install", "run", images_for("run"), replicas=1)
    made = Kube(real_node, name_of(documents["Namespace"]))
    try:
        installation.install(installation.images.first, WATCHBILL_SPINNAKER_IMAGE_REGISTRY=NO_REGISTRY)
        made.kubectl("apply", "--filename=-", stdin=yaml.safe_dump_all(documents.values()))
        yield made
    finally:
        installation.remove()
        made.delete(f"Namespace/{made.namespace}")


def sql_settings(kube, service):
    """The `sql` section of the files that the service's Deployment mounts, or None."""
    spec = kube.wait(f"Deployment/spin-{service}", timeout=TIMEOUT)["spec"]["template"]["spec"]
    for volume in spec["volumes"]:
        if content := kube.get(f"Secret/{volume['secret']['secretName']}")["data"].get(f"{service}.yml"):
            return yaml.safe_load(base64.b64decode(content)).get("sql")
    return None


def query_as(kube, images, service, statements, account="pool"):
    """Logs in from a pod that has the service's environment, which Spring and the shell both expand as ${NAME}."""
    sql = eventually(lambda: sql_settings(kube, service), TIMEOUT)
    given = sql["connectionPools"]["default"] if account == "pool" else sql["migration"]
    [container] = kube.get(f"Deployment/spin-{service}")["spec"]["template"]["spec"]["containers"]
    name = f"as-{service}"
    client = {"name": name, "image": images["mariadb"], "command": ["sh", "-c", UNTIL_STOPPED], "env": container["env"]}
    kube.apply(pod(name, {"metadata": {"labels": {"app": name}}, "spec": {"containers": [client]}}))
    url = urlsplit(given["jdbcUrl"].removeprefix("jdbc:"))
    assert url.scheme == "mysql"
    login = f'--host={url.hostname} --port={url.port} --user="{given["user"]}" --password="{given["password"]}"'
    command = f'mariadb {login} --connect-timeout=5 --skip-column-names {url.path[1:]} --execute="{statements}"'
    return shell(kube, ready_pods(kube, f"app={name}")[0], command, check=False)


def database_pod(kube, images):
    """Once the Service leads to it."""
    [server] = ready_pods(kube, "app=database")
    eventually(lambda: query_as(kube, images, "front50", "SELECT @@hostname") == name_of(server), TIMEOUT)
    return server


def test_redis_becomes_ready_and_answers_at_the_address_that_the_services_are_given(kube):
    [redis] = ready_pods(kube, "cluster=spin-redis")
    [volume] = kube.get("Deployment/spin-gate")["spec"]["template"]["spec"]["volumes"]
    shared = yaml.safe_load(
        base64.b64decode(kube.get(f"Secret/{volume['secret']['secretName']}")["data"]["spinnaker.yml"])
    )
    ping = f"redis-cli -u {shared['services']['redis']['baseUrl']} ping"
    assert "spin-redis" in ping
    eventually(lambda: shell(kube, redis, ping, check=False) == "PONG", TIMEOUT)


def test_front50s_account_creates_a_table_that_survives_the_database_pod(kube, images):
    server = database_pod(kube, images)
    create = "CREATE TABLE kept (name TEXT); INSERT INTO kept VALUES ('pipeline'); SELECT DATABASE()"
    assert query_as(kube, images, "front50", create, "migration") == "front50"
    kube.delete(server)
    assert name_of(database_pod(kube, images)) != name_of(server)
    assert query_as(kube, images, "front50", "SELECT name FROM kept") == "pipeline"


def test_the_resource_is_not_ok_and_names_the_images_that_are_missing(kube):
    def names_the_images(resource):
        message = condition(resource).get("message", "")
        return all(f"{NO_REGISTRY}/{service}:" in message for service in ("clouddriver", "front50"))

    ready_pods(kube, "cluster=spin-redis")
    resource = kube.wait(SPINNAKER, names_the_images, TIMEOUT)
    assert condition(resource)["status"] == "False"
    assert resource["status"]["status"] != "OK"


def test_orca_and_clouddriver_log_in_to_databases_of_their_own(kube, images):
    services = ("orca", "clouddriver")
    grants = (f"CREATE DATABASE {each}; GRANT ALL ON {each}.* TO spinnaker;" for each in services)
    shell(kube, database_pod(kube, images), f"mariadb --execute='{' '.join(grants)}'")
    storage = {"persistentStorage": {"sql": {each: {"enabled": True} for each in services}}}
    kube.patch(SPINNAKER, {"spec": {"spinnakerConfig": {"config": storage}}})
    for service in services:
        assert query_as(kube, images, service, "CREATE TABLE own (id INT); SELECT DATABASE()", "migration") == service
        assert query_as(kube, images, service, "SHOW TABLES") == "own"
