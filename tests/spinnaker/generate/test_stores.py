"""Where Front50, Orca and Clouddriver keep their data."""

import pytest

from tests.spinnaker.support import ANY_IMAGE, HA, example, refusal, render, render_resource
from tests.support.kube import secret

URL = "jdbc:mysql://db:3306/front50?useSSL=true"
DATABASE = {"jdbcUrl": URL, "user": "app", "password": "encrypted:k8s!n:db!k:password"}
DEPLOYED = {"lastDeployed": {"config": {"hash": "earlier"}}}
PASSWORD = [secret("db", {"password": "one"})]
IN_PROFILE = {"connectionPools": {"default": {"jdbcUrl": URL}}, "migration": {"jdbcUrl": URL}}


def on_sql(**sql):
    return {"persistentStorage": {"persistentStoreType": "sql", "sql": sql}}


def test_one_block_gives_front50_its_pool_and_its_migration_and_turns_the_other_stores_off():
    made = render(on_sql(**DATABASE), objects=PASSWORD, status=DEPLOYED)
    account = DATABASE | {"password": "${FRONT50_DB_PASSWORD}"}
    front50 = made.config("front50")
    assert front50["sql"] == {
        "enabled": True,
        "connectionPools": {"default": account | {"default": True}},
        "migration": account,
    }
    assert not any(front50["spinnaker"][name]["enabled"] for name in ("azs", "gcs", "oracle", "redis", "s3"))
    assert made.env("front50")["FRONT50_DB_PASSWORD"] == {"secretKeyRef": {"name": "db", "key": "password"}}
    assert ("sql" in made.config("orca"), "sql" in made.config("clouddriver"), made.warnings) == (False, False, [])


def test_orca_and_clouddriver_get_a_database_of_their_own_name_on_the_same_server():
    config = on_sql(
        **DATABASE, migration={"user": "schema", "jdbcUrl": URL}, orca={"enabled": True}, clouddriver={"enabled": True}
    )
    made = render(config | HA, objects=PASSWORD, status=DEPLOYED)
    orca, clouddriver = made.config("orca"), made.config("clouddriver-ro", "clouddriver.yml")
    assert orca["sql"]["connectionPools"]["default"]["jdbcUrl"] == "jdbc:mysql://db:3306/orca?useSSL=true"
    assert (orca["sql"]["connectionPools"]["default"]["user"], orca["sql"]["migration"]["user"]) == ("app", "schema")
    assert orca["executionRepository"] == {"sql": {"enabled": True}, "redis": {"enabled": False}}
    assert clouddriver["sql"]["migration"]["jdbcUrl"] == "jdbc:mysql://db:3306/clouddriver?useSSL=true"
    assert (clouddriver["sql"]["cache"], clouddriver["redis"]["cache"]) == ({"enabled": True}, {"enabled": False})


def test_a_service_may_have_another_server_and_postgresql_gets_its_dialect():
    own = {"enabled": True, "jdbcUrl": "jdbc:postgresql://other/runs", "user": "orca"}
    made = render(on_sql(jdbcUrl=URL, dialect="MYSQL", user="app", orca=own))
    expected = {"default": True, "dialect": "POSTGRES", "jdbcUrl": own["jdbcUrl"], "user": "orca"}
    assert made.config("orca")["sql"]["connectionPools"]["default"] == expected


def test_a_new_password_rolls_only_the_services_that_use_the_database():
    config = on_sql(**DATABASE, dialect="MYSQL", orca={"enabled": True})
    rotated = render(config, objects=[secret("db", {"password": "two"})])
    assert rotated.changed_since(render(config, objects=PASSWORD)) == {"front50", "orca"}


def test_a_database_in_the_profile_still_works_and_sql_is_turned_on_for_it():
    assert "sql" not in render(on_sql(dialect="MYSQL"), {"front50.sql": IN_PROFILE | {"enabled": True}}).config(
        "front50"
    )
    assert render(on_sql(dialect="MYSQL"), {"front50.sql": IN_PROFILE}).config("front50")["sql"] == {"enabled": True}


@pytest.mark.parametrize(
    ("sql", "field"),
    [
        ({}, "sql.jdbcUrl"),
        ({"enabled": True, "connectionPools": {"default": {"jdbcUrl": URL}}}, "sql.jdbcUrl"),
        ({"jdbcUrl": "encrypted:k8s!n:db!k:password", "orca": {"enabled": True}}, "sql.orca.jdbcUrl"),
    ],
)
def test_sql_with_no_database_is_refused(sql, field):
    message = refusal(on_sql(**sql), objects=PASSWORD).message
    assert f"persistentStorage.{field} is missing" in message
    assert "spec.spinnakerConfig.profiles." in message


def test_the_redis_store_is_refused_from_the_release_that_cannot_start_with_it():
    redis = {"persistentStorage.persistentStoreType": "redis"}
    assert render(redis | {"version": "2026.1.2"}).config("front50")["spinnaker"]["redis"]["enabled"]
    assert "Front50 2026.2.0 cannot start" in refusal(redis | {"version": "2026.2.0"}).message


def test_the_minimal_example_points_front50_at_the_database_that_it_brings():
    *objects, resource = example("minimal")
    given = {obj["kind"]: obj for obj in objects}
    made = render_resource(resource, objects)
    pod = given["Deployment"]["spec"]["template"]["spec"]
    env = {each["name"]: each.get("value") or each["valueFrom"] for each in pod["containers"][0]["env"]}
    pool = made.config("front50")["sql"]["connectionPools"]["default"]
    address = f"{given['Service']['metadata']['name']}:{given['Service']['spec']['ports'][0]['port']}"
    assert (pool["jdbcUrl"], pool["user"]) == (f"jdbc:mysql://{address}/{env['MARIADB_DATABASE']}", env["MARIADB_USER"])
    assert made.env("front50")[pool["password"][2:-1]] == env["MARIADB_PASSWORD"]
    assert pod["volumes"][0]["persistentVolumeClaim"]["claimName"] == given["PersistentVolumeClaim"]["metadata"]["name"]


def pool(made, service="front50"):
    return made.config(service)["sql"]["connectionPools"]["default"]


def test_the_first_example_names_the_dialect_of_the_server_that_it_runs():
    *objects, resource = example("minimal")
    assert pool(render_resource(resource, objects))["dialect"] == "MARIADB"


def test_a_dialect_reaches_each_service_that_uses_the_same_kind_of_server():
    postgres = {"enabled": True, "jdbcUrl": "jdbc:postgresql://other/cache"}
    made = render(on_sql(jdbcUrl=URL, dialect="MARIADB", orca={"enabled": True}, clouddriver=postgres))
    assert [pool(made, each)["dialect"] for each in ("front50", "orca", "clouddriver")] == ["MARIADB"] * 2 + [
        "POSTGRES"
    ]


def test_a_mariadb_url_gets_its_dialect_and_the_driver_that_the_images_have():
    config = on_sql(jdbcUrl="jdbc:mariadb://db/front50")
    made = render(config)
    assert pool(made) == {"default": True, "dialect": "MARIADB", "jdbcUrl": "jdbc:mysql://db/front50"}
    assert made.config("front50")["sql"]["migration"] == {"jdbcUrl": "jdbc:mysql://db/front50"}
    own_image = render(config, settings=ANY_IMAGE, status={"defaultsRevision": 2})
    assert pool(own_image) == {"default": True, "jdbcUrl": "jdbc:mariadb://db/front50"}


@pytest.mark.parametrize("url", [URL, "encrypted:s3!b:b!f:f!k:url"])
def test_only_a_new_install_must_name_a_dialect_that_its_url_does_not_tell(url):
    config = on_sql(jdbcUrl=url)
    assert "sql.dialect is missing, and the URL does not tell" in refusal(config).message
    live = render(on_sql(jdbcUrl=url, dialect="MYSQL")).objects
    for earlier in ({"objects": live}, {"status": DEPLOYED}, {"adopt": True}):
        assert "dialect" not in pool(render(config, **earlier))


def test_a_host_that_is_named_after_mariadb_gets_a_warning_and_no_dialect():
    made = render(on_sql(jdbcUrl="jdbc:mysql://mariadb/front50"), status=DEPLOYED)
    assert "dialect" not in pool(made)
    assert ["sql.dialect is missing, and the server looks like MariaDB" in each for each in made.warnings] == [True]


def in_profile(url):
    return {"front50.sql": {"connectionPools": {"default": {"jdbcUrl": url}}, "migration": {"jdbcUrl": url}}}


@pytest.mark.parametrize(
    ("sql", "profiles", "complaint"),
    [
        ({"jdbcUrl": URL, "dialect": "POSTGRES"}, {}, "sql.dialect is POSTGRES, which does not fit the URL"),
        ({"jdbcUrl": "jdbc:postgresql://db/a", "dialect": "MARIADB"}, {}, "set it to POSTGRES"),
        ({}, in_profile("jdbc:postgresql://db/a"), "profiles.front50.sql.connection-pools.default.dialect is missing"),
        ({}, in_profile("jdbc:mariadb://db/a"), "use jdbc:mysql, with the dialect MARIADB"),
        (
            DATABASE | {"password": "a"},
            {"front50.sql.migration.jdbcUrl": "jdbc:mariadb://db/a"},
            "migration.jdbcUrl starts",
        ),
    ],
)
def test_a_database_that_could_save_nothing_is_refused(sql, profiles, complaint):
    assert complaint in refusal(on_sql(**sql), profiles).message


@pytest.mark.parametrize("shared", ["jdbc:mariadb://db/front50", "encrypted:s3!b:b!f:f!k:url"])
def test_a_named_dialect_reaches_a_service_with_its_own_url_however_front50s_is_written(shared):
    made = render(on_sql(jdbcUrl=shared, dialect="MARIADB", orca={"enabled": True, "jdbcUrl": "jdbc:mysql://db/orca"}))
    assert pool(made, "orca")["dialect"] == "MARIADB"


def test_a_named_dialect_reaches_a_database_that_front50s_profile_names():
    made = render(on_sql(dialect="MARIADB"), in_profile(URL))
    assert (made.config("front50")["sql"]["connection-pools"], made.warnings) == (
        {"default": {"dialect": "MARIADB"}},
        [],
    )


def test_a_profile_with_no_dialect_for_a_server_that_is_known_to_be_mariadb_gets_a_warning():
    profiles = {"orca.sql": IN_PROFILE | {"enabled": True}}
    [warning] = render(on_sql(jdbcUrl=URL, dialect="MARIADB"), profiles, status=DEPLOYED).warnings
    assert "profiles.orca.sql.connection-pools.default.dialect is missing" in warning


def test_a_pool_whose_dialect_is_never_read_needs_none():
    url = {"jdbcUrl": "jdbc:postgresql://db/cache"}
    pools = {"tasks": url, "main": url | {"default": True, "dialect": "POSTGRES"}}
    made = render(profiles={"clouddriver.sql": {"enabled": True, "connectionPools": pools, "migration": url}})
    assert made.warnings == []
