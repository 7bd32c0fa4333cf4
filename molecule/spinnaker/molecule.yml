---
# A Spinnaker install with an account and a secret. The rest is in .config/molecule/config.yml.
scenario:
  name: spinnaker
