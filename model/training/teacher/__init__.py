"""A large network that learns our labels, then writes and marks many more for the small ones. It never ships."""
