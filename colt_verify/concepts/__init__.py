"""The objects of the theory, as frozen data: samples, hypotheses, graphs, automata."""
