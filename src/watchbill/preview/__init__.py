"""Runs the controllers' roles in check mode, on files or a cluster, and says what they would do."""
