"""`watchbill init`. The folder `project` is written once, and `kind` for each kind."""
