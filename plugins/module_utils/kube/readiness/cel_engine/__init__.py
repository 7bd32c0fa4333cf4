"""Evaluates CEL in the child process that cel.py starts."""
