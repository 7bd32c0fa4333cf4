"""Shows the state of resources in a cluster, and suspends, resumes or reconciles them."""
