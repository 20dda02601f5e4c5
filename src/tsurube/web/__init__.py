"""Fetching: politely, within limits, and only where the user meant to go."""
