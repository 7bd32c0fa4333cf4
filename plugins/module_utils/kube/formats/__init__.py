"""Text formats that Kubernetes and Go define: YAML, JSONPath, durations and label selectors."""
