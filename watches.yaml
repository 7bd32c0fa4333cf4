---
# Written by `make generate` from config/crd/schemas.
[]
