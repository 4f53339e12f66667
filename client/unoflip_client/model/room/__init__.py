"""Around the table: getting in, getting ready, changing hosts and leaving."""
