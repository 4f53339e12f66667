"""The authority: tables, tournaments, the store and the server."""
