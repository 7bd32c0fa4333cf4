"""Installs, upgrades and uninstalls the CRDs and the operator."""
