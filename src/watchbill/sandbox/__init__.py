"""A real Kubernetes control plane on loopback, with one node that is simulated or, as root, real."""
