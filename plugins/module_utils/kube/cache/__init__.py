"""The dynamic cache: the read set of each run, and the watches that notice when it is out of date."""
