"""Reads a SpinnakerService and what it refers to, and checks what can be judged before anything is generated."""
