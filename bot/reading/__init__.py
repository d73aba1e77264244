"""Users' text and files as rows."""
