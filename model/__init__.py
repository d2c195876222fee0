"""Articles, the two networks and the pipeline between them. Knows nothing of HTML, HTTP or Gradio."""
