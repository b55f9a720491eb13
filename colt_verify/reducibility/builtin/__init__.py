"""The problems and concept classes that reductions can start from and end at, all in symbolic form."""
