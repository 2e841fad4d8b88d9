from annotator.site.cli import main

main()
