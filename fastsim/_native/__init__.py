"""The Cython bindings to csrc/."""
