"""The batch API: LUIS's `evaluations` routes, over the targets of a workspace."""
