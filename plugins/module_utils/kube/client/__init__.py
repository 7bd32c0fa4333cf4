"""Requests to the API server, and files that stand in for a cluster."""
