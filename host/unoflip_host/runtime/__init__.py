"""Sockets, clocks and signals: what runs a room for real."""
