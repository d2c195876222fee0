"""From what people type, paste, save and link to, to an Article."""
