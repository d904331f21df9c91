"""Which model plays which creature: council files, the built-in councils, opening them, and the doctor."""
