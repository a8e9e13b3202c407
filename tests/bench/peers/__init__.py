"""Scripts that call a peer, each run in a virtual environment that has it."""
