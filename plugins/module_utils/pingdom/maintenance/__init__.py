"""Maintenance windows: when they are, how they are sent, and which changes bring them to what is wanted."""
