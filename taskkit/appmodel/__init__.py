"""What an app holds and can do, as measured on the phone. One learner turns steps into an operation."""
