"""The fault driver: kills every part of a busy home at random, then checks what happened."""
