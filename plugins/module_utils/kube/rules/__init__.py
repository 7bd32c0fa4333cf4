"""Decides what may be written or deleted. Nothing here has a client, so controllers may import it."""
