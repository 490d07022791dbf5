# A regressor alone, on a matrix.

cdef extern from "api/predict_matrix.hpp" namespace "fastsim" nogil:
    void predict_matrix(const CRegressor&, const float*, size_t, size_t, float*,
                        RunOptions) except +translate


cdef class Predictor:
    cdef unique_ptr[CRegressor] regressor
    cdef size_t width
    cdef object owner

    def __cinit__(self, regressor, size_t width):
        cdef Arrays arrays
        self.owner, self.width = regressor, width
        fill_arrays(regressor, arrays)
        self.regressor = make_regressor(regressor.kind.encode(), arrays, width)

    def predict(self, const float[:, ::1] rows, size_t workers):
        assert <size_t>rows.shape[1] == self.width
        result = np.empty(rows.shape[0], np.float32)
        cdef float[::1] out = result
        if rows.shape[0]:
            with nogil:
                predict_matrix(self.regressor.get()[0], &rows[0, 0], rows.shape[0], self.width,
                               &out[0], run_options(workers))
        return result
