"""Finding and reaching a host: addresses, mDNS, TLS and certificates."""
