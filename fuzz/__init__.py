"""Coverage-guided fuzzing against the references and properties in tests/. Run it with `make fuzz`."""
