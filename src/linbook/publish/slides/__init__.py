"""A lecture deck for each chapter, on reveal.js."""
