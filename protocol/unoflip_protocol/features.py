"""What each end can do beyond version 1. protocol/README.md says how the wire grows."""

# It plays on through a value that it doesn't know, where it can.
CLIENT_FEATURES = ("unknown_values",)
# It changes only the options that a set_rules names.
HOST_FEATURES = ("named_options",)
