"""The record of what a resource has made."""
