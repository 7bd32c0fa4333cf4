---
namespace: watchbill
name: operator
version: 0.3.0
readme: README.md
authors:
  - The Watchbill maintainers
description: >-
  A Kubernetes operator for ObjectTemplates, Bundles, Pingdom checks and Spinnaker installs, and the modules
  that it is made of.
license:
  - Apache-2.0
tags:
  - cloud
  - infrastructure
  - kubernetes
  - monitoring
# A placeholder: Galaxy requires this field, and the project has no public address yet.
repository: https://git.example/watchbill/watchbill
dependencies:
  kubernetes.core: ">=6.2.0,<7"
build_ignore:
  - ".*"
  - "*.tar.gz"
  - CONTRIBUTING.md
  - Dockerfile
  - Makefile
  - benchmarks
  - charts
  - dist
  - molecule
  - pyproject.toml
  - requirements
  - src
  - tests
  - tools
