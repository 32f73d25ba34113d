from bclone.cli import main

main()
