"""The GM's rules, which players read and confirm."""
