"""What people choose: options as they type them, rule files and settings."""
