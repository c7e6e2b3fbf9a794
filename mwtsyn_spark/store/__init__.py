"""The output folder: tables, manifests, publishing and retention."""
