---
# Bundle, with a Deployment between its settings and its Service. The rest is in .config/molecule/config.yml.
scenario:
  name: bundle
