"""Long-lived Ansible workers. The only code that may touch ansible-core's internals.

Ansible's own queue manager, strategy and task executor still run every play. These costs are taken out:
`plays` parses a playbook once, `templates` compiles an expression once, `lookups` finds a plugin once, `keywords`
skips what a task does not set, `tasks` runs a task without forking, and `modules` calls a module without starting
Python. Whatever is not known to be safe that way takes Ansible's normal path.
"""
