"""Ansible's engine in a process that lasts. The only code that may touch ansible-core's internals.

Ansible's own command, queue manager, strategy and task executor still run every play. Whatever is not known to be safe
in such a process takes Ansible's normal path, or a fork.
"""
