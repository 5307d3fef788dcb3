"""From a person's use of the phone to a task spec."""
