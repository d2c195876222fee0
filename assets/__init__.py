"""Weights, sample articles and the page's CSS and JavaScript."""
