"""The one door for recordings: every command has them loaded, labelled and screened here."""
