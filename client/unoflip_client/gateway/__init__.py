"""The ssh gateway: one more client, which runs the same front ends on its guests' terminals."""
