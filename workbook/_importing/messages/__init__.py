"""Players' private messages become proposed rows of 投票 and 杀帖."""
