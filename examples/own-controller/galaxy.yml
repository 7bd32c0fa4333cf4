---
namespace: example
name: webapp
version: 1.0.0
readme: README.md
authors:
  - The maintainers of example.com
description: A Kubernetes operator for the kinds of example.com, built on Watchbill's reconcile role.
dependencies:
  watchbill.operator: "*"
