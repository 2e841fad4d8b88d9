"""DPRM: finds the mentions and triples of one text together."""
