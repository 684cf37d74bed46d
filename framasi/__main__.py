"""`python -m framasi`."""

from framasi.cli import main

if __name__ == "__main__":
    main()
