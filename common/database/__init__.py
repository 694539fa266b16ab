"""What the ORM does not do, or does slowly: bulk writes, and the database's size on disk."""
