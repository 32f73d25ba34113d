"""Another game's runs, put on their maps and given one physics."""
