---
apiVersion: v2
name: watchbill-crds
description: Watchbill's CustomResourceDefinitions. Upgrading the release upgrades them, and uninstalling it keeps them.
version: 0.1.0
appVersion: 0.1.0
