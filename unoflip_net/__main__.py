"""Runs the `unoflip` command as `python -m unoflip_net`."""

from unoflip_net.cli import main

if __name__ == "__main__":
    main()
