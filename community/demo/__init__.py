"""A small community of made-up people, written through the same services as the site."""
