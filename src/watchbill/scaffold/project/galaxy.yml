---
namespace: $namespace
name: $role
version: 1.0.0
readme: README.md
authors:
  - The maintainers of $group
description: A Kubernetes operator for the kinds of $group, built on Watchbill's reconcile role.
dependencies:
  watchbill.operator: "*"
