"""What generated tasks have in common. It works on plain data, and needs no library."""
