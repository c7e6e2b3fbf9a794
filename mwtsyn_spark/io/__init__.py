"""Files, URIs and the messages about them. It knows nothing of terms."""
