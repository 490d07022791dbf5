"""Coverage-guided fuzzing of the Python code that reads files. See docs/development.md."""
