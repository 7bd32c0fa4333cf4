---
# Templates see the role's variables. `vars` in the kind's entry of watches.yaml overrides them.
webapp_service_port: 80
