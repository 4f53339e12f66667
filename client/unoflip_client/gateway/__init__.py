"""The gateway: one more client, which runs the same front ends for guests who have none."""
