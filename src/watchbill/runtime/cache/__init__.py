"""Hosts the dynamic cache for all resources: says when each one is due for a run."""
