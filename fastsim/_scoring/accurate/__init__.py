"""The `accurate` model: a compiled model's score, corrected by a sentence encoder."""
