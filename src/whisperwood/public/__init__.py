"""What anyone in the wood may know. No type here has a field for a secret."""
