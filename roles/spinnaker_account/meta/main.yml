---
galaxy_info:
  author: The Watchbill maintainers
  description: Validates a SpinnakerAccount and writes its status
  license: Apache-2.0
  min_ansible_version: "2.18"
allow_duplicates: true
