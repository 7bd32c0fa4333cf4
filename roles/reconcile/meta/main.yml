---
galaxy_info:
  author: The Watchbill maintainers
  description: The steps that every Watchbill controller shares
  license: Apache-2.0
  min_ansible_version: "2.18"
allow_duplicates: true
