"""From a download and a class list to each student's files."""
