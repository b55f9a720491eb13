"""One door each to Z3 and to CaDiCaL."""
