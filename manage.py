#!/usr/bin/env python3
from annotator.site.cli import main

if __name__ == "__main__":
    main()
