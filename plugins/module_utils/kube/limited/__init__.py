"""Runs what users wrote (templates, CEL) in a child process, with limits on processor time and memory."""
