"""Looking after a site: its health, its jobs, its backups."""
