"""Front50, Orca and Clouddriver keep their data in each database that the manual names."""

from typing import NamedTuple

import pytest

from tests.pod.pods import shell
from tests.support.kube import secret
from tools.images import servers

PASSWORD = "not-a-secret"


class Database(NamedTuple):
    image: str
    port: int
    # Its part of `persistentStorage.sql`. The example's dialect is taken away first.
    settings: dict
    env: dict
    # Makes a second database for the account.
    create: str
    # Prints the result of a query on a database.
    query: str


def like_mysql(image, program, prefix, settings):
    env = {"RANDOM_ROOT_PASSWORD": "1", "DATABASE": "front50", "USER": "spinnaker", "PASSWORD": PASSWORD}
    return Database(
        image,
        3306,
        settings,
        {f"{prefix}_{name}": value for name, value in env.items()},
        "CREATE DATABASE {0} CHARACTER SET utf8mb4;\nGRANT ALL ON {0}.* TO 'spinnaker'@'%';\n",
        f'{program} --host=127.0.0.1 --user=spinnaker --password={PASSWORD} -N {{0}} --execute="{{1}}"',
    )


DATABASES = {
    "mariadb": like_mysql(
        servers.MARIADB, "mariadb", "MARIADB", {"jdbcUrl": "jdbc:mysql://mariadb:3306/front50", "dialect": "MARIADB"}
    ),
    "mysql": like_mysql(
        servers.MYSQL, "mysql", "MYSQL", {"jdbcUrl": "jdbc:mysql://mysql:3306/front50", "dialect": "MYSQL"}
    ),
    "postgresql": Database(
        servers.POSTGRES,
        5432,
        {"jdbcUrl": "jdbc:postgresql://postgresql:5432/front50"},
        {"POSTGRES_DB": "front50", "POSTGRES_USER": "spinnaker", "POSTGRES_PASSWORD": PASSWORD},
        "CREATE DATABASE {0};\n",
        'psql --username=spinnaker --tuples-only --no-align {0} --command="{1}"',
    ),
}


@pytest.mark.parametrize("name", DATABASES)
def test_each_service_writes_a_deploy_to_its_own_database(spinnaker, name):
    database, kube = DATABASES[name], spinnaker.kube
    server = spinnaker.run_server(
        name,
        database.port,
        {"more.sql": "".join(map(database.create.format, ("orca", "clouddriver")))},
        "/docker-entrypoint-initdb.d",
        image=database.image,
        env=[{"name": key, "value": value} for key, value in database.env.items()],
    )
    kube.apply(secret("sql", {"password": PASSWORD}))
    sql = {"dialect": None, "password": "encrypted:k8s!n:sql!k:password"} | database.settings
    sql |= {"orca": {"enabled": True}, "clouddriver": {"enabled": True}}
    spinnaker.deploy({"persistentStorage.sql": sql})

    gate = spinnaker.gate()
    application = gate.save_application()
    gate.save_pipeline(application)
    execution = spinnaker.assert_deploys(gate, application)

    def rows(service, table):
        return int(shell(kube, server, database.query.format(service, f"SELECT COUNT(*) FROM {table}")))

    assert rows("front50", f"pipelines WHERE application = '{application}'") == 1
    assert rows("orca", f"pipelines WHERE id = '{execution}' AND status = 'SUCCEEDED'") == 1
    assert rows("clouddriver", "task_states WHERE state = 'COMPLETED'") > 0
