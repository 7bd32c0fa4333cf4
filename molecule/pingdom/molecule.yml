---
# Checks, against the sandbox's stand-in for Pingdom. The rest is in .config/molecule/config.yml.
scenario:
  name: pingdom
