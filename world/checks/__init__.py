"""Django's system checks of what the systems declare."""
