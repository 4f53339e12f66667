"""Why play stands still, and what ends each wait."""
