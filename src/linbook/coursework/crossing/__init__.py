"""How values and calls cross between the tests' process and the submission's."""
