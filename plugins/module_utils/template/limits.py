"""What one template may use. docs/reference/limits.md lists the same figures."""

from ..kube.formats import provenance

MIB = 2**20

CONFIG_BYTES = 16 * MIB
DESTINATION_DEPTH = 100
RENDERED_CHARACTERS = provenance.MAX_CHARACTERS
OUTPUTS = 5000
MEMBERS = 5000

CPU_SECONDS = 4
# Includes the start of the process that renders, and any time that a busy machine keeps it waiting.
WALL_SECONDS = 8
MEMORY_BYTES = 384 * MIB

STRING_CHARACTERS = 16 * MIB
LIST_ITEMS = 1_000_000
NESTED_CALLS = 1000
