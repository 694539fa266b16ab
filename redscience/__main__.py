from redscience.cli import main

main()
