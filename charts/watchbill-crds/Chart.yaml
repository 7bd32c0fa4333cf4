---
apiVersion: v2
name: watchbill-crds
description: Watchbill's CustomResourceDefinitions. Upgrading the release upgrades them, and uninstalling it keeps them.
version: 0.3.0
appVersion: 0.3.0
