"""From a clone and its checks to a profile: intervals, findings, a grade and sentences."""
