"""What rooms and tables are made of. No I/O."""
