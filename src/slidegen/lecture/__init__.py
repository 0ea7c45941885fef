"""A lecture as text: its header, tokens and slides. Nothing here knows any statistics."""
