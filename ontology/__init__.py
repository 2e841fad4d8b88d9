"""Entity types, relation types and the pairs they allow. Knows nothing of projects."""
