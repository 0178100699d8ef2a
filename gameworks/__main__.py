from gameworks.cli.main import main

main()
