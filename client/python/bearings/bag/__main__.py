from bearings.bag.cli import main

main()
