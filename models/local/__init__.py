"""The local models run on this machine and need no key."""
