"""The manual on the site: the pages of docs/, the glossary, and the part that each page of the site links to."""
