"""Skips a test for want of something optional, unless FASTSIM_NO_SKIP is set, as in CI."""

import functools
import importlib
import os

import pytest

import fastsim


def lacking(reason):
    if os.environ.get("FASTSIM_NO_SKIP"):
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason, allow_module_level=True)


def library(name, extra):
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError:
        lacking(f"needs {name}, from the '{extra}' extra")


def accurate_model():
    """Downloads its encoder the first time."""
    if reason := _why_accurate_is_lacking():
        lacking(reason)
    return fastsim.load("accurate")


@functools.cache
def _why_accurate_is_lacking():
    try:
        fastsim.load("accurate")
    except (ImportError, OSError) as error:
        return str(error)
