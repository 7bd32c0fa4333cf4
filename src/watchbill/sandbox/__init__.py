"""A real Kubernetes control plane on loopback, with a simulated node in place of a container runtime."""
