"""Pingdom uptime checks, through API 3.1."""
