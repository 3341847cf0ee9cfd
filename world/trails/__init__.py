"""The fixes that a phone kept with no signal, judged by when they happened."""
