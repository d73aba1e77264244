"""What every cog uses: running a command, sending a card, handling a tap."""
