"""The boundary, no-go areas, zones and quest areas."""
