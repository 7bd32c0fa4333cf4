"""The `watchbill` command: the runtime, the dynamic cache's host, and the sandbox."""
