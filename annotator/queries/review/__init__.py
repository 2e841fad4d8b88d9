"""What waits for review, and what has been judged."""
