"""Claims that arrived second but say that they were first."""
