# Every call refuses. The library exists so that a program which links it can start, and do all that does not need it.
vernier_library(mathdx SOVERSION 0)
