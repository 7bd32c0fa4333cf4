---
galaxy_info:
  author: The Watchbill maintainers
  description: Converges resources with no operator running
  license: Apache-2.0
  min_ansible_version: "2.18"
allow_duplicates: true
