---
galaxy_info:
  author: The Watchbill maintainers
  description: Keeps one Pingdom check, and its maintenance windows, for each Checks resource
  license: Apache-2.0
  min_ansible_version: "2.18"
allow_duplicates: true
