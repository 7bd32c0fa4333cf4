---
apiVersion: v2
name: watchbill
description: >-
  The operator for ObjectTemplates, Bundles, Pingdom checks and Spinnaker installs. Install the watchbill-crds chart
  first.
version: 0.3.0
appVersion: 0.3.0
