# distutils: language = c++
# cython: boundscheck=False, wraparound=False, auto_pickle=False, binding=False
"""One extension, with one included file for each topic. Arguments are checked in Python."""

include "common.pxi"
include "texts.pxi"
include "values.pxi"
include "engine.pxi"
include "vectors.pxi"
include "search.pxi"
include "kernels.pxi"
include "words.pxi"
include "syntax.pxi"
include "predict.pxi"
include "aligner.pxi"
include "coverage.pxi"
include "metrics.pxi"
include "languages.pxi"
include "same.pxi"
