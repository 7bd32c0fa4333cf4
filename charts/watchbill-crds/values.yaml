---
# Give these two the same values as in the watchbill chart.

# Kinds whose CRDs are left out.
disabledKinds: []
# watchbill.dev, for a cluster that keeps package-operator.
templateGroup: package-operator.run
