"""Write tasks for mobile GUI agents, and prove each one by replaying it in a browser."""
