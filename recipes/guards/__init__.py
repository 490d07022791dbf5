"""The word lists of the guards of `same`."""
