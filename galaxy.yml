---
namespace: watchbill
name: operator
version: 0.1.0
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
dependencies:
  kubernetes.core: ">=6.2.0,<7"
build_ignore:
  - ".*"
  - "*.tar.gz"
  - Dockerfile
  - Makefile
  - benchmarks
  - charts
  - dist
  - molecule
  - pyproject.toml
  - requirements
  - schemas
  - src
  - tests
  - tools
