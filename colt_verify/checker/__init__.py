"""All that is trusted: replays certificates. Imports no search code and no SymPy.

A certificate of kind K is replayed by `replay(certificate, deadline)` in the module K of this
package, which rebuilds everything from the statement and returns what it has `Established`.
"""
