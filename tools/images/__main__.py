"""`python -m tools.images [run|stock]` builds the operator's image, and prints the path of its archive."""

import sys

from tools.images import operator
from watchbill.errors import UserError

try:
    for runtime in sys.argv[1:] or operator.runtimes():
        print(operator.build(runtime)[1], flush=True)
except UserError as error:
    sys.exit(str(error))
