"""What every controller shares. Private to the collection: only the modules and roles are its interface."""
