"""What hosts and clients say to each other, and the values that the messages carry."""
