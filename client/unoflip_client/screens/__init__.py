"""The full-screen client. A page draws itself on a canvas, and lists the keys that apply."""
