from rocequiv.cli import main

raise SystemExit(main())
