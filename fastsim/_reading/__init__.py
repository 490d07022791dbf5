"""From a user's file to UTF-8, for tables and resources alike."""
