"""The stages of the Checks controller."""
