"""A small keyword spotter."""
