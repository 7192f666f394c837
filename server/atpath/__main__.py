from atpath.cli import main

main()
