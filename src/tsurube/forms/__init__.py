"""Forms: read them, understand them, fill them in and submit them."""
