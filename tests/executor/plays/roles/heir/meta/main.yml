---
dependencies:
  - role: ancestor
