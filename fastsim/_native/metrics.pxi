# The metrics of translations and summaries.

cdef extern from "api/metric_batches.hpp" namespace "fastsim" nogil:
    cdef cppclass MetricBatch:
        Texts hypotheses
        Texts references
        const int64_t* offsets
        RunOptions options
        double* out

    cdef cppclass ChrfOptions:
        size_t word_orders
        double beta
        size_t orders()

    cdef enum class RougeVariant:
        pass

    const size_t kBleuCountWidth
    void bleu_batch(const MetricBatch&) except +translate
    void bleu_counts_batch(const MetricBatch&) except +translate
    void ter_counts_batch(const MetricBatch&) except +translate
    void chrf_batch(const MetricBatch&, ChrfOptions) except +translate
    void chrf_counts_batch(const MetricBatch&, ChrfOptions) except +translate
    void rouge_batch(const MetricBatch&, RougeVariant, cbool) except +translate
    void nist_batch(const MetricBatch&, int, cbool) except +translate
    void meteor_batch(const MetricBatch&, CPlan&, unsigned, cbool) except +translate
    void beer_batch(const MetricBatch&, CPlan&) except +translate


cdef class MetricRun:
    """Hypotheses and their references, to score with one of the metrics."""

    cdef MetricBatch batch
    cdef object owners

    def __cinit__(self, TextBatch hypotheses not None, TextBatch references not None,
                  const int64_t[::1] offsets, size_t workers, cbool lenient):
        self.owners = hypotheses, references, offsets
        self.batch.hypotheses, self.batch.references = hypotheses.texts(), references.texts()
        self.batch.options = run_options(workers, lenient)
        if offsets is None:
            assert len(hypotheses) == len(references)
        else:
            assert len(offsets) == len(hypotheses) + 1
            assert offsets[len(hypotheses)] == len(references)
            self.batch.offsets = &offsets[0]

    cdef output(self, tuple row_shape):
        out = np.empty((self.batch.hypotheses.size(), *row_shape))
        self.batch.out = <double*>address(out)
        return out

    def bleu(self):
        out = self.output(())
        with nogil:
            bleu_batch(self.batch)
        return out

    def bleu_counts(self):
        out = self.output((kBleuCountWidth,))
        with nogil:
            bleu_counts_batch(self.batch)
        return out

    def ter_counts(self):
        out = self.output((2,))
        with nogil:
            ter_counts_batch(self.batch)
        return out

    def chrf(self, size_t word_order, double beta):
        cdef ChrfOptions options
        options.word_orders, options.beta = word_order, beta
        out = self.output(())
        with nogil:
            chrf_batch(self.batch, options)
        return out

    def chrf_counts(self, size_t word_order, double beta):
        cdef ChrfOptions options
        options.word_orders, options.beta = word_order, beta
        out = self.output((3 * options.orders(),))
        with nogil:
            chrf_counts_batch(self.batch, options)
        return out

    def rouge(self, int variant, cbool stem):
        out = self.output((3,))
        with nogil:
            rouge_batch(self.batch, <RougeVariant>variant, stem)
        return out

    def nist(self, int order, cbool cumulative):
        out = self.output(())
        with nogil:
            nist_batch(self.batch, order, cumulative)
        return out

    def meteor(self, Plan plan not None, unsigned modules, cbool normalize):
        out = self.output(())
        with nogil:
            meteor_batch(self.batch, plan.plan.get()[0], modules, normalize)
        return out

    def beer(self, Plan plan not None):
        out = self.output(())
        with nogil:
            beer_batch(self.batch, plan.plan.get()[0])
        return out
