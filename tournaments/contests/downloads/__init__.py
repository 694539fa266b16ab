"""A class's hand-ins as Moodle, Canvas or a teacher collected them: read, matched to students, and entered."""
