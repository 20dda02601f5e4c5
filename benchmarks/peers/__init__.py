"""What a programmer would write without tsurube."""
