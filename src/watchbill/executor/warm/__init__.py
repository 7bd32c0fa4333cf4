"""Long-lived Ansible workers. The only code that may touch ansible-core's internals.

Ansible's own queue manager, strategy and task executor still run every play. Four costs are taken out:
`plays` parses a playbook once, `templates` compiles an expression once, `tasks` runs a task without forking, and
`modules` calls a module without starting Python. Whatever is not known to be safe that way takes Ansible's normal path.
"""
