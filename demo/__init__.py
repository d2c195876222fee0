"""What people touch: intake, the page, the command line and the API."""
