---
namespace: example
name: webapp
version: 1.0.0
readme: README.md
authors:
  - The Watchbill maintainers
description: A controller for WebApp resources, built on Watchbill's reconcile role with only YAML and Jinja2.
license:
  - Apache-2.0
dependencies:
  watchbill.operator: "*"
