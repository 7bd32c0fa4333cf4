---
# An operator as operator-sdk's tutorial would have it, with every default of the runtime left on.
- group: conventional.example
  version: v1
  kind: Site
  role: site
  finalizer:
    name: conventional.example/farewell
    vars:
      leaving: true
