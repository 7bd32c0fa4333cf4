---
galaxy_info:
  author: The Watchbill maintainers
  description: Installs Spinnaker from a SpinnakerService, with no Halyard
  license: Apache-2.0
  min_ansible_version: "2.18"
allow_duplicates: true
