"""What imports and exports share."""
