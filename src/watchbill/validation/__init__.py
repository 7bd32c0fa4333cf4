"""Reads the objects in users' files, and validates them against their schemas."""
