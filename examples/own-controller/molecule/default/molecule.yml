---
# Converges the samples on a sandbox of its own: a real API server on loopback, whose node only simulates pods.
prerun: false
dependency:
  name: galaxy
  enabled: false
ansible:
  env:
    KUBECONFIG: ${MOLECULE_EPHEMERAL_DIRECTORY}/sandbox/kubeconfig
  executor:
    args:
      ansible_playbook:
        - --inventory=${MOLECULE_SCENARIO_DIRECTORY}/inventory
scenario:
  test_sequence: [create, converge, idempotence, verify, destroy]
