---
# What every scenario shares. A scenario is a folder with molecule.yml, a manifests folder and verify.yml.
# Its manifests go through the converge playbook twice, into a namespace named molecule-SCENARIO.
shared_state: true
prerun: false
dependency:
  name: galaxy
  enabled: false
ansible:
  env:
    KUBECONFIG: ${MOLECULE_PROJECT_DIRECTORY}/.ansible/sandbox/kubeconfig
    # Nothing listens here. The inventory gives the role the stand-in's address.
    PINGDOM_BASE_URL: http://127.0.0.1:1/api/3.1
    PINGDOM_API_TOKEN: sandbox-molecule
  executor:
    args:
      ansible_playbook:
        - --inventory=${MOLECULE_PROJECT_DIRECTORY}/molecule/common/inventory.yml
  playbooks:
    create: ../common/create.yml
    converge: ../common/converge.yml
    destroy: ../common/destroy.yml
scenario:
  test_sequence:
    - create
    - converge
    - idempotence
    - verify
    - destroy
