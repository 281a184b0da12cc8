"""The page for referees without macros."""
