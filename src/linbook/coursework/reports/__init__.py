"""What grading writes for people, and for the LMS."""
