"""SpinnakerService and SpinnakerAccount: from a Halyard configuration to manifests, with no Halyard."""
