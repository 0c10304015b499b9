"""What a term can evaluate to, and arithmetic that never guesses. Nothing here knows about terms."""
