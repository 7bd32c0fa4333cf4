"""Resources as people write, read and steer them: what the command line does without running a role."""
