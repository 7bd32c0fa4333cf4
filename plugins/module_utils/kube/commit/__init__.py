"""The only code that writes to the cluster in a run: it carries out the plan, and records what it did."""
