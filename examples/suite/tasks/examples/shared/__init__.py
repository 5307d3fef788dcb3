"""What the tasks that taskkit writes have in common. It works on plain data, and needs no library."""
