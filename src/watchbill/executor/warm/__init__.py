"""Long-lived Ansible workers. The only code that may touch ansible-core's internals.

Ansible's own queue manager, strategy and task executor still run every play. `replacements` lists all that is changed
in them. Whatever is not known to be safe in a long-lived process takes Ansible's normal path.

`watchbill-warm` runs this package in other operators' images, so apart from `pool` and `worker`, which only
`watchbill run` uses, it imports nothing that the stock image lacks.
"""
