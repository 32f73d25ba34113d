"""A child: soft goals give rewards, rewards give preferences, and insults give friends and enemies."""
