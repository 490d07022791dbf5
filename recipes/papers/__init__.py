"""The six models of the two papers, and the tables that compare them with the published ones."""
