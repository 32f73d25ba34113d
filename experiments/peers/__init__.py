"""What a researcher would use instead of bclone."""
