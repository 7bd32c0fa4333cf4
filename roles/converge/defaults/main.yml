---
converge_manifests: []
converge_namespace: ""
converge_timeout: 300
converge_watches: ""
