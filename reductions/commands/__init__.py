"""The reductions of `colt reduce`, on the user's own files and with the user's own names."""
