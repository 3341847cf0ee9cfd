"""For each invariant, a product that breaks it: the harness must notice."""
