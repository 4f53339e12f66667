"""How matches and tournaments came out."""
