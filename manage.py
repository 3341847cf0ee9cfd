#!/usr/bin/env python
from game.cli import main

if __name__ == "__main__":
    main()
