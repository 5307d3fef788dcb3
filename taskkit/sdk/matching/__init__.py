"""Whether what an agent wrote is the expected answer."""
