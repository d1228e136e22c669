"""Stand-ins for the parts of Flocks that workflows use to find their folders."""
