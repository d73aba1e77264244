"""What games share: the game protocol, seats, consent, dice, seals, names and refusals."""
