---
argument_specs:
  main:
    short_description: Reconcile one SpinnakerService
    description:
      - Generates Spinnaker's Deployments, Services and Secrets, applies them, and reports on their rollout.
      - The settings of the P(watchbill.operator.reconcile#role) role apply too.
    options:
      ansible_operator_meta:
        description: The resource's C(name) and C(namespace). Both operator runtimes set it.
        type: dict
        required: true
      spinnaker_service_image_registry:
        description:
          - The registry of a resource that sets no C(spec.imageRegistry).
          - By default E(WATCHBILL_SPINNAKER_IMAGE_REGISTRY).
        type: str
      spinnaker_service_templates:
        description:
          - A folder with your own C(deployment.yaml.j2), C(service.yaml.j2), C(secret.yaml.j2), C(settings.js.j2) or
            C(shutdown.sh.j2). A template that it lacks is the role's own.
          - By default the role's C(templates) folder.
        type: path
