from botharness.cli import main

main()
