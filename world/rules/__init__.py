"""Pure rules that several parts share: no query, no clock."""
