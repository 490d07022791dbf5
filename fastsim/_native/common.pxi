# What every topic needs. Declare C++ calls `except +translate`, so that errors keep their type.

from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libcpp cimport bool as cbool
from libcpp.map cimport map as cmap
from libcpp.memory cimport unique_ptr
from libcpp.string cimport string
from libcpp.vector cimport vector

import numpy as np


cdef extern from "<string_view>" namespace "std" nogil:
    cdef cppclass string_view:
        string_view()
        string_view(const char*, size_t)
        const char* data()
        size_t size()


cdef extern from "base/parallel.hpp" namespace "fastsim" nogil:
    cdef cppclass Texts:
        Texts()
        Texts(const string_view*, size_t)
        size_t size()

    cdef cppclass RunOptions:
        pass


cdef extern from "bridge.hpp" namespace "fastsim::bridge" nogil:
    void translate()
    RunOptions run_options(size_t workers)
    RunOptions run_options(size_t workers, cbool lenient)


cdef extern from "base/arrays.hpp" namespace "fastsim" nogil:
    cdef cppclass Arrays:
        void add(string, char, size_t, const void*, size_t, vector[size_t]) except +translate


cdef extern from "simd/level.hpp" namespace "fastsim::simd":
    cdef cppclass SimdLevel "fastsim::simd::Level":
        pass
    SimdLevel c_simd_level "fastsim::simd::level"()
    const char* c_simd_name "fastsim::simd::name"(SimdLevel)
    cbool c_select_simd "fastsim::simd::select"(const char*)


cdef void* address(array) except? NULL:
    """Where a contiguous NumPy array's values start."""
    return <void*><size_t>array.__array_interface__["data"][0]


cdef records(const void* data, size_t count, dtype):
    """A read-only array with a copy of `count` structs that `dtype` describes."""
    return np.frombuffer((<char*>data)[:count * <size_t>dtype.itemsize] if count else b"", dtype)


cdef int fill_arrays(resource, Arrays& out) except -1:
    """Adds views of a Resource's arrays; the caller keeps the Resource alive."""
    for name, array in resource.arrays.items():
        out.add(name.encode(), ord(array.dtype.kind), array.itemsize, address(array), array.size,
                array.shape)
    return 0


def simd_level():
    return c_simd_name(c_simd_level()).decode()


def select_simd(str name):
    return c_select_simd(name.encode())
