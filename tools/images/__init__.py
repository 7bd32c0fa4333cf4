"""Builds the images of `make test-pod` and `make test-spinnaker` without a registry or a container engine.

It needs root on Linux. Everything is cached in ~/.cache/watchbill/images, which is safe to delete.
"""
