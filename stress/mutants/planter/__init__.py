"""Plants the bugs of stress/mutants/ and runs their checks. ci/mutants is the way in."""
