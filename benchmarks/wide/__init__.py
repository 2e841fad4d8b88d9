"""Every page, endpoint, job and command, in projects of any size."""
