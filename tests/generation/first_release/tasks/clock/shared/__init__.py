"""What the tasks of this suite share. It works on plain data, and needs no library."""
