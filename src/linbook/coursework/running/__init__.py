"""Run a submission in one confined process, and its tests in another."""
