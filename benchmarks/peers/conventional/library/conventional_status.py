"""Stands in for operator_sdk.util.k8s_status, which only Galaxy serves. It does less: no discovery, and no read."""

from ansible.module_utils.basic import AnsibleModule
from kubernetes import client, config


def main():
    module = AnsibleModule({"namespace": {}, "name": {}, "generation": {"type": "int"}})
    config.load_kube_config()
    status = {"observedGeneration": module.params["generation"], "conditions": [{"type": "Ready", "status": "True"}]}
    place = ("package-operator.run", "v1alpha1", module.params["namespace"], "objecttemplates", module.params["name"])
    client.CustomObjectsApi().patch_namespaced_custom_object_status(*place, {"status": status})
    module.exit_json(changed=True)


if __name__ == "__main__":
    main()
