"""How well models' scores agree with gold scores."""
