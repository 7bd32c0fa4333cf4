"""Two ways to run a playbook, behind one interface: `runner` is the reference, and `warm` is fast."""
