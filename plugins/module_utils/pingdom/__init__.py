"""Pingdom uptime checks, transaction checks and maintenance windows, through API 3.1."""
