// The glue that needs both Python.h and csrc/: Ctrl-C, call-backs and exceptions.
#pragma once

#include <Python.h>

#include <new>
#include <stdexcept>

#include "base/parallel.hpp"
#include "engine/plan.hpp"
#include "text/refusal.hpp"

namespace fastsim::bridge {

inline int signal_raised() {
    const PyGILState_STATE gil = PyGILState_Ensure();
    const int raised = PyErr_CheckSignals() != 0;
    PyGILState_Release(gil);
    return raised;
}

inline RunOptions run_options(size_t workers, bool lenient = false) {
    return {workers, signal_raised, lenient};
}

// `fetch` returns -1 with a Python exception set.
inline Plan* new_plan(void* owner, int (*fetch)(void*, const std::string&, Arrays&)) {
    return new Plan([=](const std::string& name) {
        Arrays arrays;
        if (fetch(owner, name, arrays) < 0) throw Interrupted();
        return arrays;
    });
}

// Raises what the named callable of fastsim._errors returns.
template <class... Arguments>
void raise_from_errors(const char* name, const char* format, Arguments... arguments) {
    PyObject* errors = PyImport_ImportModule("fastsim._errors");
    PyObject* error = errors ? PyObject_CallMethod(errors, name, format, arguments...) : nullptr;
    if (error) PyErr_SetObject(reinterpret_cast<PyObject*>(Py_TYPE(error)), error);
    Py_XDECREF(error);
    Py_XDECREF(errors);
}

// Turns the C++ exception in flight into a Python one.
inline void translate() {
    try {
        throw;
    } catch (const Interrupted&) {
        if (!PyErr_Occurred()) PyErr_SetNone(PyExc_KeyboardInterrupt);
    } catch (const TextRefused& refused) {
        raise_from_errors("refusal", "inin", static_cast<int>(refused.status),
                          static_cast<Py_ssize_t>(refused.position), static_cast<int>(refused.side),
                          static_cast<Py_ssize_t>(refused.limit));
    } catch (const FormatError& error) {
        raise_from_errors("ModelFileError", "s", error.what());
    } catch (const std::bad_alloc&) {
        PyErr_NoMemory();
    } catch (const std::logic_error& error) {
        PyErr_SetString(PyExc_ValueError, error.what());
    } catch (const std::exception& error) {
        PyErr_SetString(PyExc_RuntimeError, error.what());
    }
}

}  // namespace fastsim::bridge
