"""Roles, tokens, links and QR codes. None of it reads the database."""
