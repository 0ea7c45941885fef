"""What every layer shares. Nothing here knows any statistics or slides."""
