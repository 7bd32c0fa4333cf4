"""Converges resources from a playbook, with no operator running."""
