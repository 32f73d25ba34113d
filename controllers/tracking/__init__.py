"""The agent that steers the cursor."""
