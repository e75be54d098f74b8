"""Updates an answer at set times, and delivers it."""
