"""What anyone in the wood may know. Nothing here can name a secret."""
