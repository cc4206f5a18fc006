"""How a caller proves who they are: API keys, tokens and their revocation."""
