"""Which objects an install has, and how they are wired, sized and placed."""

import subprocess

import pytest
import yaml

from tests.spinnaker.support import BASIC, HA, JVM, example, render, render_resource

OPTIONAL = {"providers.dockerRegistry.enabled": True, "security.authz.enabled": True, "canary.enabled": True}


def test_a_plain_install_has_eight_services_with_upstreams_names_and_selectors():
    made = render()
    assert made.deployed == set(BASIC)
    assert set(made.named("Service")) == set(made.named("Deployment"))
    selector = {"app": "spin", "cluster": "spin-orca"}
    orca = made.deployment("orca")
    assert orca["spec"]["selector"] == {"matchLabels": selector}
    assert (
        orca["metadata"]["labels"]
        == orca["spec"]["template"]["metadata"]["labels"]
        == selector
        | {
            "app.kubernetes.io/name": "orca",
            "app.kubernetes.io/part-of": "spinnaker",
            "app.kubernetes.io/managed-by": "spinnaker-operator",
            "app.kubernetes.io/version": "2026.2.3",
        }
    )
    assert orca["metadata"]["annotations"] == {
        "moniker.spinnaker.io/application": '"spin"',
        "moniker.spinnaker.io/cluster": '"orca"',
    }
    port = {"name": "http", "protocol": "TCP", "port": 8083, "targetPort": 8083}
    assert made.service("orca")["spec"] == {"type": "ClusterIP", "selector": selector, "ports": [port]}
    assert made.warnings == []


def test_services_find_each_other_and_listen_on_every_address():
    made = render()
    shared = made.config("gate", "spinnaker.yml")
    assert shared["global"]["spinnaker"]["timezone"] == "America/Los_Angeles"
    services = shared["services"]
    assert services["orca"] == {"host": "0.0.0.0", "port": 8083, "baseUrl": "http://spin-orca.cd:8083", "enabled": True}
    assert services["redis"]["baseUrl"] == "redis://spin-redis.cd:6379"
    assert services["gate"]["baseUrl"] == "http://localhost:8084"
    assert not any(
        services[name]["enabled"] for name in ("fiat", "clouddriverRoDeck", "echoWorker", "monitoringDaemon")
    )
    for name in JVM:
        assert made.config(name, "spinnaker.yml") == shared
        assert dict(made.config(name)["server"], ssl=None) == {
            "address": "0.0.0.0",
            "port": services[name]["port"],
            "ssl": None,
        }


def test_containers_get_their_variables_probes_and_grace_periods():
    made = render()
    assert made.env("gate") == {"JAVA_OPTS": "-XX:MaxRAMPercentage=50.0", "SPRING_PROFILES_ACTIVE": "local"}
    assert list(made.env("front50")) == ["JAVA_OPTS"]
    assert (made.env("redis"), made.env("deck")) == ({"MASTER": "true"}, {})
    wget = ["wget", "--no-check-certificate", "--spider", "-q", "http://localhost:8084/health"]
    assert made.container("gate")["readinessProbe"] == {"exec": {"command": wget}}
    assert made.container("deck")["readinessProbe"] == {"tcpSocket": {"port": 9000}}
    assert "livenessProbe" not in made.container("gate")
    assert [made.pod(name)["terminationGracePeriodSeconds"] for name in ("clouddriver", "gate")] == [720, 60]


def test_orca_is_told_to_stop_taking_work_before_it_ends(tmp_path):
    made = render(profiles={"orca.server.port": 9083})
    shell, path = made.container("orca")["lifecycle"]["preStop"]["exec"]["command"]
    stubs = 'wget() { printf "%s\\n" "$@"; }; sleep() { echo "slept $1"; }\n'
    said = subprocess.run([shell], input=stubs.encode() + made.files("orca")[path], capture_output=True, check=True)
    assert said.stdout.decode().splitlines()[-3:] == [
        '--post-data={"enabled": "false"}',
        "http://localhost:9083/admin/instance/enabled",
        "slept 30",
    ]


@pytest.mark.parametrize(
    ("config", "added"),
    [
        ({"providers.dockerRegistry.enabled": True}, "igor"),
        ({"ci.codebuild.enabled": "true"}, "igor"),
        ({"security.authz.enabled": True}, "fiat"),
        ({"canary.enabled": True}, "kayenta"),
    ],
)
def test_a_feature_brings_its_service(config, added):
    made = render(config)
    assert made.deployed == {*BASIC, added}
    assert made.config("gate", "spinnaker.yml")["services"][added]["enabled"] is True


def test_settings_turn_a_service_on_or_off():
    assert render(settings={"rosco.enabled": False, "igor.enabled": True}).deployed == {*BASIC, "igor"} - {"rosco"}


def test_an_external_redis_is_used_but_not_deployed():
    made = render(
        {"version": "2026.1.2", "persistentStorage.persistentStoreType": "Redis"},
        settings={"redis": {"skipLifeCycleManagement": True, "overrideBaseUrl": "redis://cache:6380"}},
    )
    assert "spin-redis" not in {obj["metadata"]["name"] for obj in made.objects}
    redis = made.config("orca", "spinnaker.yml")["services"]["redis"]
    assert (redis["enabled"], redis["baseUrl"]) == (True, "redis://cache:6380")
    assert made.config("front50")["spinnaker"]["redis"] == {"enabled": True, "host": "cache", "port": 6380}


def test_high_availability_splits_clouddriver_and_echo_and_redirects_their_callers():
    made = render(HA | OPTIONAL)
    variants = {f"clouddriver-{name}" for name in ("caching", "ro", "ro-deck", "rw")} | {
        "echo-scheduler",
        "echo-worker",
    }
    assert made.deployed == {*BASIC, "igor", "fiat", "kayenta", *variants} - {"clouddriver", "echo"}

    def calls(service):
        entries = made.config(service, f"{service}-overrides.yml")["services"]
        assert all(entry["enabled"] for entry in entries.values())
        return {name: entry["baseUrl"] for name, entry in entries.items()}

    reader, worker = "http://spin-clouddriver-ro.cd:7002", "http://spin-echo-worker.cd:8089"
    assert calls("gate") == calls("igor") == {"clouddriver": reader, "echo": worker}
    assert calls("orca") == {"clouddriver": "http://spin-clouddriver-rw.cd:7002", "echo": worker}
    assert calls("fiat") == calls("rosco") == {"clouddriver": reader}
    assert made.config("orca")["clouddriver"] == {"readonly": {"baseUrl": reader}}
    endpoints = made.config("gate")["services"]["clouddriver"]["config"]["dynamicEndpoints"]
    assert endpoints == {"deck": "http://spin-clouddriver-ro-deck.cd:7002"}

    assert made.env("gate")["SPRING_PROFILES_ACTIVE"] == "overrides,local"
    assert made.env("clouddriver-ro")["SPRING_PROFILES_ACTIVE"] == "ro,local,ro-local"
    assert [made.config(name).get("caching") for name in sorted(variants)[:4]] == [None] + [{"writeEnabled": False}] * 3
    assert made.config("echo-worker")["scheduler"] == {"enabled": False}
    assert made.config("echo-scheduler")["scheduler"] == {"enabled": True}
    assert made.config("echo-scheduler")["redis"] == {"connection": "redis://spin-redis.cd:6379"}
    assert made.container("clouddriver-rw")["image"] == "ghcr.io/spinnaker/clouddriver:2026.2.3"
    assert made.config("clouddriver-rw", "clouddriver.yml")["dockerRegistry"]["enabled"] is True


def test_clouddriver_variants_can_have_their_own_redis():
    ha = {"enabled": True, "disableClouddriverRoDeck": True, "redisSlaveEndpoint": "redis://replica:6379"}
    made = render({"deploymentEnvironment.haServices.clouddriver": ha})
    assert "clouddriver-ro-deck" not in made.deployed
    assert "services" not in made.config("gate")
    assert made.env("clouddriver-ro")["SPRING_PROFILES_ACTIVE"] == "ro,ro-overrides,local,ro-local"
    assert made.env("clouddriver-rw")["SPRING_PROFILES_ACTIVE"] == "rw,local,rw-local"
    overrides = made.config("clouddriver-ro", "clouddriver-ro-overrides.yml")
    assert overrides == {"services": {"redis": {"baseUrl": "redis://replica:6379", "enabled": True}}}


def test_global_settings_lie_beneath_those_of_the_jvm_services():
    made = render(
        {"deploymentEnvironment.haServices.echo.enabled": True},
        settings={
            "spinnaker": {"env": {"TIER": "all", "ZONE": 1}, "kubernetes": {"imagePullSecrets": ["shared"]}},
            "gate": {"env": {"TIER": "edge"}, "kubernetes": {"imagePullSecrets": ["own"]}},
            "orca.kubernetes.serviceAccountName": "orca",
        },
    )
    tiers = [made.env(name).get("TIER") for name in ("gate", "orca", "deck", "redis", "echo-worker")]
    assert tiers == ["edge", "all", None, None, None]
    assert made.env("gate")["ZONE"] == "1"
    assert made.pod("gate")["imagePullSecrets"] == [{"name": "shared"}, {"name": "own"}]
    assert made.pod("orca")["imagePullSecrets"] == [{"name": "shared"}]


def test_pod_settings_reach_the_pod_and_the_service():
    pod = {
        "podAnnotations": {"scrape": True},
        "podLabels": {"team": "cd"},
        "serviceLabels": {"tier": "api"},
        "serviceAnnotations": {"note": "x"},
        "nodeSelector": {"pool": "cd"},
        "serviceAccountName": "gate",
        "serviceType": "NodePort",
        "nodePort": "30084",
        "securityContext": {"runAsUser": 1000, "fsGroup": "1000"},
        "deploymentStrategy": {"type": "rollingUpdate", "strategySettings": {"maxSurge": "1"}},
        "volumes": [
            {"id": "trust.store", "mountPath": "/trust"},
            {"id": "cache", "type": "emptyDir", "mountPath": "/cache"},
            {"id": "data", "type": "persistentVolumeClaim", "mountPath": "/data"},
            {"id": "notes", "type": "configMap", "mountPath": "/notes"},
        ],
    }
    gate = {"port": 9084, "targetSize": 3, "env": {"JAVA_OPTS": "-Xmx1g"}, "kubernetes": pod}
    made = render(settings={"gate": gate}, expose={"allowAnonymous": True})
    spec, service = made.deployment("gate")["spec"], made.service("gate")
    assert spec["replicas"] == 3
    assert spec["strategy"] == {"type": "RollingUpdate", "rollingUpdate": {"maxSurge": 1, "maxUnavailable": "25%"}}
    assert spec["template"]["metadata"]["annotations"] == {"scrape": "true"}
    assert spec["template"]["metadata"]["labels"]["team"] == "cd"
    assert made.pod("gate").items() >= {"nodeSelector": {"pool": "cd"}, "serviceAccountName": "gate"}.items()
    assert made.pod("gate")["securityContext"] == {"runAsUser": 1000, "fsGroup": 1000}
    assert [{k: v for k, v in volume.items() if k != "name"} for volume in made.pod("gate")["volumes"][1:]] == [
        {"secret": {"secretName": "trust.store"}},
        {"emptyDir": {}},
        {"persistentVolumeClaim": {"claimName": "data"}},
        {"configMap": {"name": "notes"}},
    ]
    mounts = made.container("gate")["volumeMounts"]
    assert [mount["mountPath"] for mount in mounts] == ["/opt/spinnaker/config", "/trust", "/cache", "/data", "/notes"]
    assert [mount["name"] for mount in mounts] == [volume["name"] for volume in made.pod("gate")["volumes"]]
    assert "." not in mounts[1]["name"]
    assert made.env("gate")["JAVA_OPTS"] == "-Xmx1g"
    assert (service["metadata"]["labels"]["tier"], service["metadata"]["annotations"]) == ("api", {"note": "x"})
    assert service["spec"]["type"] == "NodePort"
    assert service["spec"]["ports"][0].items() >= {"port": 9084, "targetPort": 9084, "nodePort": 30084}.items()
    assert made.config("gate")["server"]["port"] == 9084


@pytest.mark.parametrize(
    ("pod", "probe"),
    [
        ({"useTcpProbe": True}, {"tcpSocket": {"port": 8084}}),
        ({"useExecHealthCheck": False}, {"httpGet": {"path": "/health", "port": 8084, "scheme": "HTTPS"}}),
        ({"customHealthCheckExecCommands": ["check", 1]}, {"exec": {"command": ["check", "1"]}}),
    ],
)
def test_the_liveness_probe_is_the_readiness_probe_with_a_delay(pod, probe):
    liveness = {"enabled": True, "initialDelaySeconds": 90}
    config = {"deploymentEnvironment.livenessProbeConfig": liveness, "security.apiSecurity.ssl.enabled": True}
    gate = render(config, settings={"gate.kubernetes": pod}).container("gate")
    assert (gate["readinessProbe"], gate["livenessProbe"]) == (probe, probe | {"initialDelaySeconds": 90})


def test_whole_probes_are_used_as_given():
    probes = {
        f"{kind}Probe": {"grpc": {"port": 1}, "periodSeconds": 3} for kind in ("readiness", "liveness", "startup")
    }
    assert render(settings={"gate.kubernetes": probes}).container("gate").items() >= probes.items()


@pytest.mark.parametrize("pod", [{}, {"useTcpProbe": True}, {"useExecHealthCheck": False}])
@pytest.mark.parametrize("profile", [{"server": {"port": 9000}}, {"server.port": "9000"}])
def test_all_that_points_at_a_service_follows_the_port_of_its_profile(pod, profile):
    made = render(profiles={"orca": profile}, settings={"orca.kubernetes": pod})
    assert made.container("orca")["ports"] == [{"containerPort": 9000}]
    assert "9000" in str(made.container("orca")["readinessProbe"])
    assert "8083" not in str(made.container("orca"))
    assert made.service("orca")["spec"]["ports"][0].items() >= {"port": 8083, "targetPort": 9000}.items()


def test_the_monitoring_daemon_joins_each_jvm_pod():
    sizing = {"spin-gate": {"requests": {"cpu": 1}}, "gate": {"limits": {"memory": "1Gi"}}}
    config = {"metricStores.prometheus.enabled": True, "deploymentEnvironment.customSizing": sizing}
    files = {"profiles__monitoring-daemon__filters__default.yml": "meters: {}\n"}
    made = render(config, {"spinnaker-monitoring.monitor.period": 5}, {"rosco.monitored": False}, files)
    watched = {name for name in made.deployed if len(made.pod(name)["containers"]) == 2}
    assert watched == set(JVM) - {"rosco"}
    daemon = made.container("gate", "monitoring-daemon")
    assert daemon["image"].endswith("/monitoring-daemon:1.4.0")
    assert daemon["readinessProbe"] == {"tcpSocket": {"port": 8008}}
    assert daemon["resources"] == {"requests": {"cpu": "1"}}
    assert made.container("gate")["resources"] == {"limits": {"memory": "1Gi"}}
    seen = made.files("gate", "monitoring-daemon")
    seen = {path.removeprefix("/opt/spinnaker-monitoring/"): yaml.safe_load(text) for path, text in seen.items()}
    assert seen["registry/gate.yml"] == {"metrics_url": "http://localhost:8084/spectator/metrics"}
    assert seen["filters/default.yml"] == {"meters": {}}
    assert seen["config/spinnaker-monitoring-local.yml"] == {"monitor": {"period": 5}}
    assert seen["config/spinnaker-monitoring.yml"]["monitor"] == {"period": 30, "metric_store": ["prometheus"]}
    assert seen["config/spinnaker-monitoring.yml"]["server"] == {"host": "0.0.0.0", "port": 8008}
    assert made.config("gate")["spectator"]["webEndpoint"] == {"enabled": True}


def test_a_sidecar_shares_a_directory_with_the_main_container():
    sidecar = {
        "dockerImage": "sync:1",
        "port": 81,
        "command": ["sync"],
        "args": ["--every", 5],
        "env": {"NODE": {"valueFrom": {"fieldRef": {"fieldPath": "spec.nodeName"}}}},
        "securityContext": {"privileged": True},
        "mountPath": "/shared",
        "configMapVolumeMounts": [{"configMapName": "rules", "mountPath": "/rules"}],
        "secretVolumeMounts": [{"secretName": "keys", "mountPath": "/keys"}],
    }
    made = render({"deploymentEnvironment.sidecars.spin-rosco": [sidecar]})
    shared = {"name": "custom-sidecar", "mountPath": "/shared"}
    assert made.pod("rosco")["containers"][1] == {
        "name": "custom-sidecar",
        "image": "sync:1",
        "ports": [{"containerPort": 81}],
        "command": ["sync"],
        "args": ["--every", "5"],
        "env": [{"name": "NODE", "valueFrom": {"fieldRef": {"fieldPath": "spec.nodeName"}}}],
        "securityContext": {"privileged": True},
        "volumeMounts": [{"name": "rules", "mountPath": "/rules"}, {"name": "keys", "mountPath": "/keys"}, shared],
    }
    assert made.container("rosco")["volumeMounts"][-1] == shared
    assert {"name": "custom-sidecar", "emptyDir": {}} in made.pod("rosco")["volumes"]


def test_the_production_example_is_sized_and_placed():
    *objects, resource = example("production")
    made = render_resource(resource, objects)
    assert (len(made.deployed), made.warnings) == (13, [])
    assert [made.deployment(name)["spec"]["replicas"] for name in ("gate", "clouddriver-ro", "igor")] == [2, 3, 1]
    assert made.container("clouddriver-caching")["resources"]["requests"] == {"cpu": "2", "memory": "6Gi"}
    tolerant = {name for name in made.deployed if "tolerations" in made.pod(name)}
    assert tolerant == {"clouddriver-caching", "clouddriver-ro", "clouddriver-rw"}
    assert "podAntiAffinity" in made.pod("gate")["affinity"]
    assert made.pod("igor")["hostAliases"][0]["ip"] == "192.0.2.40"
    assert made.pod("front50")["initContainers"][0]["name"] == "await-database"


def test_the_same_resource_always_gives_the_same_manifests():
    *objects, resource = example("production")
    assert render_resource(resource, objects).objects == render_resource(resource, objects).objects


def test_a_change_rolls_only_the_services_that_it_reaches():
    before = render()
    assert render(profiles={"gate.a": 1}).changed_since(before) == {"gate"}
    assert render({"notifications.twilio.account": "x"}).changed_since(before) == {"echo"}
    assert render(profiles={"spinnaker.a": 1}).changed_since(before) == set(JVM)
