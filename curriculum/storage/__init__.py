"""What takes the database's space, and deleting what nothing depends on."""
