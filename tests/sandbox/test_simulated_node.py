from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import dig
from tests.support.kube import deployment


def test_a_rollout_stalls_on_request_and_finishes_once_that_is_withdrawn(kube):
    def request(state):
        annotations = {"sandbox.watchbill.dev/state.web": state}
        kube.patch(f"Namespace/{kube.namespace}", {"metadata": {"annotations": annotations}})

    web = kube.apply(deployment("web"))
    kube.wait(web, lambda obj: dig(obj, "status", "availableReplicas") == 1)
    request("crash-loop")
    kube.wait(web, lambda obj: dig(obj, "status", "unavailableReplicas") == 1)
    assert "CrashLoopBackOff" in kube.kubectl("get", "pods").stdout
    request(None)
    kube.wait(web, lambda obj: dig(obj, "status", "availableReplicas") == 1)
