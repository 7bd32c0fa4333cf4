---
apiVersion: v2
name: watchbill
description: >-
  The operator for ObjectTemplates, Bundles, Pingdom checks and Spinnaker installs. Install the watchbill-crds chart
  first.
version: 0.1.0
appVersion: 0.1.0
