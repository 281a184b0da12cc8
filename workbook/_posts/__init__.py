"""What the referee sends: public announcements and private notices."""
