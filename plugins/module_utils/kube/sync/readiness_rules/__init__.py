"""The rules that readiness.py applies, by family of kinds."""
