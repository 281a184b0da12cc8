"""Sheets → verdict → findings → outbox → the next step. Every front end starts here. It never writes."""
