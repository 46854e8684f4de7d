from wordprint.cli import main

main()
