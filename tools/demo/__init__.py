"""`make demo`: a guided tour of each controller. Each file in tours/ is found by itself."""
