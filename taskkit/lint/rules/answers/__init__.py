"""Rules on answers and the AnswerSheet."""
