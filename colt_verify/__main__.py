from colt_verify.cli import main

main()
