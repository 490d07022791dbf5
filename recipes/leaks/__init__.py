"""The network that tells a reworded test item from another item of its kind."""
