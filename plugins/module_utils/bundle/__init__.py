"""Bundles: objects applied in dependency order, as Atlassian Smith did."""
