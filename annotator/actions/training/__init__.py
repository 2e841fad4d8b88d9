"""Training and using the models. Only `requests` is free of torch, and open to the pages."""
