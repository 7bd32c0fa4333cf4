"""Does what Halyard did: turns the configuration into each service's files, Deployment and Service."""
