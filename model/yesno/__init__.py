"""Yes/no questions, answered by a tally of the passages for and against (He and Dai 2011)."""
