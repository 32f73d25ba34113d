"""A role-playing game on tiles, after the one in Rubin and Ram's Komrad. Its rules are our reconstruction."""
