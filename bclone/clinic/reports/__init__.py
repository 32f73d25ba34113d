"""What a therapist reads: a visit, progress and the caseload."""
