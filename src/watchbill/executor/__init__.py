"""Runs a role: compiled to calls if it can be, else on Ansible's engine in a warm worker, else in a new process.

`watchbill-warm` uses this package in other operators' images. So apart from `executor`, `limits` and the workers of
`compiled`, it imports nothing that the stock image lacks.
"""
