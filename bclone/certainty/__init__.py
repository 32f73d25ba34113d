"""How sure a fit is: intervals, what is undetermined, and a verdict from runs left out. For any domain."""
