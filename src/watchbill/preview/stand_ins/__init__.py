"""Stand-ins for what only a cluster knows, so that `validate` and `render` can check and print everything else.

The controllers know nothing of them. A preview runs the role on a rewritten copy of the resource, with extra objects.
"""
