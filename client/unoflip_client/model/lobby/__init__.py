"""What is settled before a match: the seats, its length, names, and who can reach the table."""
