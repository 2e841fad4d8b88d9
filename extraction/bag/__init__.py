"""The ontology-gated bag model of Huang and Cheng (2024), doi:10.1007/s43684-024-00064-y."""
