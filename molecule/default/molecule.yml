---
# ObjectTemplate, with one template that makes another. The rest is in .config/molecule/config.yml.
scenario:
  name: default
