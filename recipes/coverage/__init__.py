"""The few numbers and words that coverage adds to the matcher."""
