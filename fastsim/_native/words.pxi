# The lemmatiser and WordNet.

cdef extern from "api/word_batches.hpp" namespace "fastsim" nogil:
    cdef cppclass CLemmatizer "fastsim::Lemmatizer":
        CLemmatizer(const Arrays&) except +translate
    cdef cppclass CWordNet "fastsim::WordNet":
        CWordNet(const Arrays&) except +translate

    void lemmatize_batch(const CLemmatizer&, Texts, Texts, RunOptions,
                         vector[string]&) except +translate
    void jiang_conrath_batch(const CWordNet&, Texts, Texts, RunOptions, float*) except +translate


cdef class Lemmatizer:
    cdef unique_ptr[CLemmatizer] native
    cdef object resource

    def __cinit__(self, resource):
        cdef Arrays arrays
        self.resource = resource
        fill_arrays(resource, arrays)
        self.native.reset(new CLemmatizer(arrays))

    def lemmas(self, TextBatch words not None, TextBatch tags not None):
        cdef vector[string] lemmas
        with nogil:
            lemmatize_batch(self.native.get()[0], words.texts(), tags.texts(), run_options(1),
                            lemmas)
        return [lemmas[i].decode() for i in range(lemmas.size())]


cdef class WordNet:
    cdef unique_ptr[CWordNet] native
    cdef object resource

    def __cinit__(self, resource):
        cdef Arrays arrays
        self.resource = resource
        fill_arrays(resource, arrays)
        self.native.reset(new CWordNet(arrays))

    def similarities(self, TextBatch left not None, TextBatch right not None, size_t workers):
        values = np.empty(len(left), np.float32)
        cdef float* out = <float*>address(values)
        with nogil:
            jiang_conrath_batch(self.native.get()[0], left.texts(), right.texts(),
                                run_options(workers), out)
        return values
