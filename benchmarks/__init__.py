"""`make bench`. Each module here with a `measure(bench)` function is a suite, which `ONLY=name` can choose."""
