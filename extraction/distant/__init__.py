"""Distant labelling: from known names and facts to labelled bags of sentences."""
