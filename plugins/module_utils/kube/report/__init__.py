"""What a run tells its users: status, Events and diffs, with secret values masked."""
