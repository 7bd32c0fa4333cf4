---
# For ansible-test. The modules need the same Python as the controller.
modules:
  python_requires: ">=3.11"
