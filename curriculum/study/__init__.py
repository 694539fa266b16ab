"""What an AI studies, and the jobs that teach it: lessons, their matches, and coaching."""
