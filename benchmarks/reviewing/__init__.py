"""How fast the review pages are."""
