import yaml

from tests.support.kube import config_map


def as_yaml(*objects):
    return yaml.safe_dump_all(objects, sort_keys=False)


def resource(api_version, kind, name, spec):
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, "spec": spec}


def copier(name, source, output=None):
    """A template that copies the key `value` of KIND/NAME into a ConfigMap, decoded if it is a Secret's."""
    kind, source_name = source.split("/")
    items = [{"key": ".data.value", "destination": ".value"}]
    value = "{{ .config.value | b64dec }}" if kind == "Secret" else "{{ .config.value }}"
    spec = {
        "sources": [{"apiVersion": "v1", "kind": kind, "name": source_name, "items": items}],
        "template": as_yaml(config_map(output or name, {"value": f"is {value}"})),
    }
    return resource("package-operator.run/v1alpha1", "ObjectTemplate", name, spec)


def entry(name, obj, *needs):
    return {"name": name, "references": [{"resource": need} for need in needs], "spec": {"object": obj}}


def bundle(name, *entries):
    return resource("smith.atlassian.com/v1", "Bundle", name, {"resources": list(entries)})


def check(name, **http):
    http = {"name": name, "hostname": "shop.example.com", "resolution": 5} | http
    spec = {"tokenSecretRef": {"name": "pingdom", "key": "token"}, "http": http}
    return resource("pingdom.k8s/v1alpha1", "Checks", name, spec)


def spinnaker(**sections):
    store = {"persistentStoreType": "s3", "s3": {"bucket": "pipelines", "region": "eu-west-1"}}
    config = {"version": "2026.2.3", "persistentStorage": store}
    spec = {"spinnakerConfig": {"config": config} | sections}
    return resource("spinnaker.io/v1alpha2", "SpinnakerService", "trial", spec)
