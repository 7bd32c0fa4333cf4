"""Manifests of real pods, and ways to look inside them."""

import subprocess

from tests.support.kube import condition, eventually

# Generous, since a small machine runs the control plane and every container at once.
TIMEOUT = 300
UNTIL_STOPPED = "trap exit TERM; sleep 86400 & wait"


def kubectl(cluster, *arguments):
    own = [f"--kubeconfig={cluster.kubeconfig}", f"--cache-dir={cluster.directory / 'kubectl-cache'}"]
    done = subprocess.run([cluster.kubectl, *own, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def enforce_restricted(kube):
    labels = {"pod-security.kubernetes.io/enforce": "restricted"}
    kube.patch(f"Namespace/{kube.namespace}", {"metadata": {"labels": labels}})


def pod_template(name, image, script, **container):
    """A pod that runs a shell script, and that Pod Security `restricted` admits."""
    container |= {"name": name, "image": image, "command": ["sh", "-c", script]}
    container["securityContext"] = {"allowPrivilegeEscalation": False, "capabilities": {"drop": ["ALL"]}}
    spec = {
        "containers": [container],
        "securityContext": {"runAsNonRoot": True, "seccompProfile": {"type": "RuntimeDefault"}},
    }
    return {"metadata": {"labels": {"app": name}}, "spec": spec}


def pod(name, template):
    return template | {"apiVersion": "v1", "kind": "Pod", "metadata": template["metadata"] | {"name": name}}


def name_of(obj):
    return obj["metadata"]["name"]


def ready_pods(kube, selector, count=1):
    """The pods with these labels, once there are that many and all are ready. A terminating pod counts as not ready."""

    def probe():
        pods = kube.list("Pod", selector)
        ready = [each for each in pods if condition(each).get("status") == "True"]
        ready = [each for each in ready if "deletionTimestamp" not in each["metadata"]]
        assert len(ready) == len(pods) == count, [each["status"].get("containerStatuses") for each in pods]
        return ready

    return eventually(probe, TIMEOUT)


def restarts(pod):
    return sum(container["restartCount"] for container in pod["status"]["containerStatuses"])


def shell(kube, pod, script, check=True):
    """What a script prints in the pod's default container."""
    done = kube.kubectl("exec", name_of(pod), "--", "sh", "-c", script, check=check)
    return (done.stdout if done.returncode == 0 else done.stderr).strip()
