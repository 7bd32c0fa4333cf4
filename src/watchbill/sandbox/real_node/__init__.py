"""A node that runs containers, in Linux namespaces of its own and with no route out."""
