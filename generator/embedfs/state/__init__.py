"""What a run keeps for the next one, and the lock that guards it."""
