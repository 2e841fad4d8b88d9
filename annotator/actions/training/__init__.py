"""Training and using the models. `requests` and `versions` are free of torch, for the pages."""
