"""Every write, once. Pages, jobs and commands all come through here."""
