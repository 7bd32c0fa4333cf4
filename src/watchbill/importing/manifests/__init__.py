"""From any manifests to a Bundle: `watchbill import manifests`."""
