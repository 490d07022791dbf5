"""Builds the matcher from public data, public models and the labels in this folder."""
