"""A stand-in for Pingdom's API 3.1. It probes nothing, and shares no code with the client that it tests."""
