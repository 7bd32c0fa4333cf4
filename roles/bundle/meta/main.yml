---
galaxy_info:
  author: The Watchbill maintainers
  description: Applies the objects of a Bundle in dependency order
  license: Apache-2.0
  min_ansible_version: "2.18"
allow_duplicates: true
