"""Board geometry and drawing that families share."""
