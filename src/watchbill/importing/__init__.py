"""Turns things that already exist into resources."""
