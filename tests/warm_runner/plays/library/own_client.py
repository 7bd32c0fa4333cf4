from ansible.module_utils.basic import AnsibleModule
from kubernetes import client, config

module = AnsibleModule({})
config.load_kube_config()
try:
    client.CoreV1Api().read_namespace("default")
except client.ApiException:
    module.exit_json(allowed=0)
module.exit_json(allowed=1)
