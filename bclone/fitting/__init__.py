"""From recordings to a profile in four steps: plan, infer, check and tell. None imports a later one."""
