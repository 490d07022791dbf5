# The public kernels. Each fills an array that fastsim.kernels has sized.

cdef extern from "api/kernel_batches.hpp" namespace "fastsim" nogil:
    void levenshtein_batch(Texts, Texts, RunOptions, int32_t*) except +translate
    void levenshtein_batch(Texts, Texts, RunOptions, float*) except +translate
    void levenshtein_crossed(Texts, Texts, RunOptions, int32_t*) except +translate
    void levenshtein_crossed(Texts, Texts, RunOptions, float*) except +translate

    cdef struct NgramRequest:
        cbool of_tokens
        cbool lowercase
        size_t max_order
    void ngram_batch(Texts, Texts, NgramRequest, RunOptions, float*) except +translate

    void alignment_batch[Score](const Score*, const int64_t*, const int64_t*, size_t, Score,
                                RunOptions, const int64_t*, int32_t*) except +translate
    void word_order_batch(const int32_t*, const int64_t*, size_t, RunOptions,
                          int64_t*) except +translate
    void word_order_batch(const int32_t*, const int64_t*, size_t, RunOptions,
                          double*) except +translate


def fill_levenshtein(TextBatch left not None, TextBatch right not None, cbool crossed,
                     size_t workers, out):
    """Distances if `out` holds int32, adjusted similarities if float32."""
    cdef void* values = address(out)
    cdef cbool distances = out.dtype == np.int32
    with nogil:
        if crossed and distances:
            levenshtein_crossed(left.texts(), right.texts(), run_options(workers), <int32_t*>values)
        elif crossed:
            levenshtein_crossed(left.texts(), right.texts(), run_options(workers), <float*>values)
        elif distances:
            levenshtein_batch(left.texts(), right.texts(), run_options(workers), <int32_t*>values)
        else:
            levenshtein_batch(left.texts(), right.texts(), run_options(workers), <float*>values)


def fill_ngram_overlap(TextBatch left not None, TextBatch right not None, cbool of_tokens,
                       cbool lowercase, size_t workers, out):
    """`out` has a row for each pair, and a record of five floats for each order."""
    cdef NgramRequest request
    request.of_tokens, request.lowercase, request.max_order = of_tokens, lowercase, out.shape[1]
    cdef float* values = <float*>address(out)
    with nogil:
        ngram_batch(left.texts(), right.texts(), request, run_options(workers), values)


def fill_alignments(matrices, double threshold, size_t workers, out):
    """Both are Ragged; `matrices` holds float32 or float64."""
    cdef void* values = address(matrices.values)
    cdef int64_t* offsets = <int64_t*>address(matrices.offsets)
    cdef int64_t* shapes = <int64_t*>address(matrices.shapes)
    cdef int64_t* row_offsets = <int64_t*>address(out.offsets)
    cdef int32_t* columns = <int32_t*>address(out.values)
    cdef size_t count = len(matrices)
    cdef cbool is_float = matrices.values.dtype == np.float32
    with nogil:
        if is_float:
            alignment_batch[float](<float*>values, offsets, shapes, count, <float>threshold,
                                   run_options(workers), row_offsets, columns)
        else:
            alignment_batch[double](<double*>values, offsets, shapes, count, threshold,
                                    run_options(workers), row_offsets, columns)


def fill_word_order(alignments, size_t workers, out):
    """Crossings if `out` holds int64, Kendall's tau if float64."""
    cdef int32_t* columns = <int32_t*>address(alignments.values)
    cdef int64_t* offsets = <int64_t*>address(alignments.offsets)
    cdef size_t count = len(alignments)
    cdef void* values = address(out)
    cdef cbool crossings = out.dtype == np.int64
    with nogil:
        if crossings:
            word_order_batch(columns, offsets, count, run_options(workers), <int64_t*>values)
        else:
            word_order_batch(columns, offsets, count, run_options(workers), <double*>values)


cdef extern from "api/word_matrices.hpp" namespace "fastsim" nogil:
    void word_matrix_shapes(Texts, Texts, RunOptions, int64_t*) except +translate
    cdef cppclass CWordMatrices "fastsim::WordMatrices":
        CWordMatrices(CPlan&, cbool) except +translate
        void fill(Texts, Texts, RunOptions, const int64_t*, float*) except +translate


cdef class WordMatrices:
    cdef unique_ptr[CWordMatrices] kernel
    cdef Plan plan

    def __cinit__(self, Plan plan not None, cbool by_vectors):
        self.plan = plan
        self.kernel.reset(new CWordMatrices(plan.plan.get()[0], by_vectors))

    def shapes(self, TextBatch left not None, TextBatch right not None, size_t workers):
        shapes = np.empty((len(left), 2), np.int64)
        cdef int64_t* values = <int64_t*>address(shapes)
        with nogil:
            word_matrix_shapes(left.texts(), right.texts(), run_options(workers), values)
        return shapes

    def fill(self, TextBatch left not None, TextBatch right not None, size_t workers, out):
        """`out` is a Ragged of the sizes that `shapes` gave."""
        cdef int64_t* offsets = <int64_t*>address(out.offsets)
        cdef float* values = <float*>address(out.values)
        with nogil:
            self.kernel.get().fill(left.texts(), right.texts(), run_options(workers), offsets,
                                   values)
