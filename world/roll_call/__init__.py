"""Who is on the field, who has left it, and whether they are all right."""
